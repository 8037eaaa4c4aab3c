"""Collects the JUnit reports that a test run writes."""

from pathlib import Path

from store.json_text import decode

_MAX_REPORT_BYTES = 16 * 1024 * 1024


class ReportWatcher:
    """Is made before a run, so that a report which an earlier run left behind is never taken for this run's."""

    def __init__(self, folder: Path, pattern: str | None) -> None:
        self._folder = folder
        self._pattern = pattern
        self._before = self._write_times()

    def read_new(self) -> str:
        """Returns the reports that were written since, joined."""
        written = [file for file, time in self._write_times().items() if self._before.get(file) != time]
        return "\n".join(decode(file.read_bytes()) for file in written if file.stat().st_size <= _MAX_REPORT_BYTES)

    def _write_times(self) -> dict[Path, int]:
        files = sorted(self._folder.glob(self._pattern)) if self._pattern else []
        return {file: file.stat().st_mtime_ns for file in files if file.is_file()}

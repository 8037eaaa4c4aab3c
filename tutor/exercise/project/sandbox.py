"""The one door to the project's files.

A path is judged by where it really leads, before anyone looks whether it exists, so a refusal says nothing of what is
outside. The config comes out without its hints, and the rest of `.tutor` does not come out at all.
"""

import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from store.json_text import decode
from tutor.exercise.errors import ExerciseError
from tutor.exercise.project.config import CONFIG_FILE, TUTOR_FOLDER, Config
from tutor.exercise.project.spoilers import is_config_or_log, quotes_hints

ALWAYS_DENIED = ("node_modules", "-solution", "/.git/")
LARGEST_FILE = 256 * 1024
_MAX_FILES_SCANNED = 5000
_NOT_SOURCE = re.compile(r"\..*|__pycache__|venv|site-packages")
_ENVIRONMENT_FILE = re.compile(r"\.env(?!.*\.(?:example|sample|template|dist)$)(?:\..*|rc)?")
# Control characters; a network path, which Windows would connect to; a stream such as `config.json::$DATA`.
_NOT_A_PATH = re.compile(r"[\x00-\x1f\ud800-\udfff]|^//|(?<!^[A-Za-z]):")
_BINARY = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")


class Sandbox:
    def __init__(self, root: Path, config: Config, *, confined: bool = False) -> None:
        """`root` has its links resolved. `confined` keeps everything inside it, whatever the config lists."""
        self._root, self._config, self._confined = root, config, confined
        rules = config.sandbox
        self.allowed_paths = config.named_files if rules.allowed_paths is None else rules.allowed_paths
        # Their links are not followed, or a listed README.md that leads to a secret would allow that secret.
        self._allowed = [self._spelled(path) for path in self.allowed_paths]
        self._denied = [_fold(pattern) for pattern in (*ALWAYS_DENIED, *rules.denied_patterns) if pattern.strip()]
        self._named = {self._spelled(path) for path in config.named_files}

    def admit(self, path: str) -> str:
        """The path from the project's folder, if the tools may read there. The file need not exist."""
        if not path.strip() or len(path) > 1000 or _NOT_A_PATH.search(_slashes(path)):
            raise _forbidden(path, "is not a plain path", "Give a path from the project's folder")
        spelled = self._spelled(path)
        real = Path(os.path.realpath(spelled))
        if self._confined and not real.is_relative_to(self._root):
            raise _forbidden(
                path,
                "is outside the folder where this config was found",
                "If you trust the config, start gta7 with --project and that folder",
            )
        if not any(real.is_relative_to(allowed) for allowed in self._allowed):
            step = f"Give a path from the project's folder, within: {', '.join(self.allowed_paths)}"
            raise _forbidden(path, "is outside the exercise's sandbox", step)
        if self.denies(real) or (spelled.is_relative_to(self._root) and self.denies(spelled)):
            raise _forbidden(path, "is off limits in this exercise", "Work from the source and its tests")
        if self.is_private(real) and not self.is_config(path):
            raise _forbidden(path, "is private", "Hints come from get_hint only, and the log is not served")
        return self._name(real)

    def read(self, path: str) -> str:
        real = self._real(self.admit(path))
        if self.is_config(path):
            return self._config.without_hints()
        text = as_source(_read_bytes(real, path), path)
        if self.holds_hints(real, text):
            raise _forbidden(path, "holds hints", "Hints come from get_hint only")
        return text

    def permits(self, path: str) -> bool:
        try:
            self.admit(path)
        except ExerciseError:
            return False
        return True

    def files(self, *paths: str) -> list[str]:
        """The permitted files at or under `paths`."""
        starts = [self._real(path) for path in paths if self.permits(path)]
        found = islice((file for start in starts for file in self._walk(start)), _MAX_FILES_SCANNED)
        return list(dict.fromkeys(found))

    def texts(self, files: list[str]) -> Iterator[tuple[str, str]]:
        """For a scan, which passes over what it may not or cannot read."""
        for file in files:
            with suppress(ExerciseError):
                yield file, self.read(file)

    def denies(self, path: Path) -> bool:
        name = _fold(f"/{self._name(path)}/" if os.path.isdir(path) else f"/{self._name(path)}")  # noqa: PTH112 (never raises)
        return any(pattern in name for pattern in self._denied)

    def is_private(self, real: Path) -> bool:
        """Whether it belongs to the tutor (of this exercise or of a neighbour), or is a file of secrets."""
        parts = [part.rstrip(". ") for part in _fold(self._name(real)).split("/")]
        in_tutor_folder = TUTOR_FOLDER in parts or real.is_relative_to(self._real(TUTOR_FOLDER))
        is_contract = real == self._spelled(self._config.api_contract_path)
        return (in_tutor_folder and not is_contract) or bool(_ENVIRONMENT_FILE.fullmatch(parts[-1]))

    def holds_hints(self, real: Path, text: str) -> bool:
        """A file that the config names may quote one: a candidate can paste a hint above their code."""
        return is_config_or_log(text) or (real not in self._named and quotes_hints(text, self._config.hint_texts))

    def is_config(self, path: str) -> bool:
        return self._real(path) == self._real(CONFIG_FILE)

    def _walk(self, start: Path) -> Iterator[str]:
        if os.path.isfile(start):  # noqa: PTH113 (never raises)
            yield self._name(start)
        for folder, folders, files in os.walk(start):
            folders[:] = sorted(
                name for name in folders if not _NOT_SOURCE.fullmatch(name) and not self.denies(Path(folder, name))
            )
            for name in sorted(files):
                with suppress(ExerciseError):
                    yield self.admit(self._name(Path(folder, name)))

    def _spelled(self, path: str) -> Path:
        return Path(os.path.normpath(self._root / _slashes(path)))

    def _real(self, path: str) -> Path:
        return Path(os.path.realpath(self._spelled(path)))

    def _name(self, path: Path) -> str:
        same_drive = path.anchor == self._root.anchor
        return _slashes(os.path.relpath(path, self._root) if same_drive else str(path))


def as_source(content: bytes, asked: str) -> str:
    """The text of a file, read or pasted, with plain line ends."""
    if len(content) > LARGEST_FILE:
        limit = LARGEST_FILE // 1024
        raise ExerciseError("too_large", f"{asked[:200]!r} is too large: the limit is {limit} KB. Pick a source file.")
    text = decode(content)
    # Bytes that merely begin like UTF-16 decode to ideographs, with none of the spaces that any source has.
    if _BINARY.search(text) or (b"\0" in content and len(text) > 16 and not re.search(r"[ \n]", text)):
        raise ExerciseError("invalid", f"{asked[:200]!r} is a binary file. Pick a source file.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _read_bytes(file: Path, asked: str) -> bytes:
    try:
        if not file.is_file():
            raise ExerciseError("not_found", f"{asked[:200]!r} is not a file. list_todos names the files to work on.")
        with file.open("rb") as stream:
            return stream.read(LARGEST_FILE + 1)
    except OSError as error:
        raise ExerciseError("invalid", f"{asked[:200]!r} cannot be read ({error.strerror}).") from None


def _forbidden(path: str, cause: str, step: str) -> ExerciseError:
    return ExerciseError("forbidden", f"{path[:200]!r} {cause}. {step}.")


def _slashes(path: str) -> str:
    return path.replace("\\", "/")


def _fold(path: str) -> str:
    return unicodedata.normalize("NFC", _slashes(path)).casefold()

"""Stores documents as files. Each is written beside its target, synced, and swapped in under a shared lock.

A version is a hash of the content, so a hand edit counts like any other write.
"""

import asyncio
import hashlib
import os
import stat
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

from store.backends.base import Backend, Commit, Kind, Stored
from store.errors import Conflict, Outage, StoreError
from store.names import escape, is_name, unescape

_LOCK_SECONDS = 5
_COARSEST_CLOCK_NS = 2_000_000_000
"""Two writes this close may leave the same times on a file, so a younger file is told apart by its content."""


class Files(Backend):
    kind: Kind = "files"

    def __init__(
        self,
        folder: Path,
        setting: str,
        *,
        private: bool = False,
        moved: Mapping[str, tuple[Path, str]] | None = None,
        read_only: str | None = None,
    ) -> None:
        """`setting` names the folder in errors, as does each file that is `moved`. `read_only` gives the reason."""
        self._folder, self._setting, self._private = folder, setting, private
        self._moved, self.read_only = moved or {}, read_only

    def path(self, name: str) -> Path:
        return self._moved[name][0] if name in self._moved else _path(self._folder, name)

    def setting_for(self, name: str) -> str:
        return self._moved[name][1] if name in self._moved else self._setting

    def label(self, name: str) -> str:
        kind, _, identifier = name.partition("/")
        return f"{kind}/{escape(identifier)[:4]}….json in {self._setting}" if identifier else self.path(name).name

    async def read(self, name: str, known: Stored | None, *, priority: bool) -> Stored | None:
        path = self.path(name)
        try:
            status = path.stat()  # far cheaper than the hop to a thread
            if known and known.validator == _validator(status):
                return known
            return await asyncio.to_thread(_load, path)
        except FileNotFoundError:
            return None
        except OSError as error:
            raise self._failure("read", name, error) from error

    async def write(self, name: str, content: bytes, base: Stored | None, commit: Commit) -> Stored:
        await asyncio.to_thread(self._swap, name, content, base)
        return Stored(content, _version(content))

    async def delete(self, name: str, base: Stored, commit: Commit) -> None:
        await asyncio.to_thread(self._swap, name, None, base)

    async def names(self, prefix: str, *, priority: bool) -> list[str]:
        try:
            return [name for name in await asyncio.to_thread(self._list) if name.startswith(prefix)]
        except OSError as error:
            raise StoreError("unavailable", f"Cannot list {self._setting}: {error.strerror}.") from error

    def _list(self) -> set[str]:
        if not self._folder.is_dir():
            found = []
        elif self._private:
            kinds = [kind for kind in self._folder.iterdir() if is_name(kind.name) and kind.is_dir()]
            found = [f"{kind.name}/{identifier}" for kind in kinds for identifier in _documents_in(kind)]
        else:
            found = _documents_in(self._folder)
        return {name for name in (*found, *self._moved) if is_name(name) and self.path(name).is_file()}

    def _swap(self, name: str, content: bytes | None, base: Stored | None) -> None:
        if self.read_only:
            raise StoreError("not_configured", self.read_only)
        try:
            path = Path(os.path.realpath(self.path(name)))  # a link stays a link
            if self._private:
                self._folder.mkdir(0o700, parents=True, exist_ok=True)
            path.parent.mkdir(0o700 if self._private else 0o777, parents=True, exist_ok=True)
            with self._locked(path.parent):
                current = _load(path)
                if (current and current.version) != (base and base.version):
                    raise Conflict(self.label(name))
                if content is None:
                    path.unlink()
                else:
                    # Under the lock one name will do, and what a killed writer left behind is reused.
                    replace_file(path, content, draft=path.with_name(".gta7.tmp"), private=self._private)
        except OSError as error:
            raise self._failure("write", name, error) from error

    @contextmanager
    def _locked(self, folder: Path) -> Iterator[None]:
        from filelock import FileLock, Timeout

        lock = FileLock(folder / ".gta7.lock", mode=0o600) if self._private else FileLock(folder / ".gta7.lock")
        try:
            with lock.acquire(timeout=_LOCK_SECONDS, poll_interval=0.005):
                yield
        except Timeout:
            raise Outage(f"Another process holds the lock in {self._setting}. Stop it, or try again.") from None

    def _failure(self, verb: str, name: str, error: OSError) -> StoreError:
        message = (
            f"Cannot {verb} {self.label(name)}: {error.strerror}. "
            f"Check the disk and the permissions, or point {self.setting_for(name)} elsewhere."
        )
        # Windows refuses to replace a file for as long as anyone is reading it.
        if os.name == "nt" and isinstance(error, PermissionError):
            return Outage(message)
        return StoreError("not_stored" if verb == "write" else "unavailable", message)


def replace_file(path: Path, content: bytes, *, draft: Path, private: bool) -> None:
    """Leaves the old file or the new one, whenever the process or the power dies. A file keeps its permissions."""
    draft.unlink(missing_ok=True)
    try:
        with open(draft, "xb", opener=lambda at, flags: os.open(at, flags, 0o600 if private else 0o666)) as file:
            if not private and path.exists():
                _inherit(draft, path.stat())
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    with suppress(OSError):  # Windows and some network disks cannot sync a folder
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _inherit(draft: Path, status: os.stat_result) -> None:
    if hasattr(os, "chown"):
        with suppress(OSError):  # only root may give a file away
            os.chown(draft, status.st_uid, status.st_gid)
    draft.chmod(stat.S_IMODE(status.st_mode))


@lru_cache(maxsize=512)  # building a path costs more than the `stat` that every read makes
def _path(folder: Path, name: str) -> Path:
    *kind, last = (escape(part) for part in name.split("/", 1))
    return folder.joinpath(*kind, f"{last}.json")


def _documents_in(folder: Path) -> list[str]:
    names = (unescape(path.stem) for path in folder.iterdir() if path.suffix == ".json")
    return [name for name in names if name]


def _load(path: Path) -> Stored | None:
    try:
        with path.open("rb") as file:
            status = os.fstat(file.fileno())
            settled = time.time_ns() - max(status.st_mtime_ns, status.st_ctime_ns) > _COARSEST_CLOCK_NS
            content = file.read()
    except FileNotFoundError:
        return None
    return Stored(content, _version(content), _validator(status) if settled else None)


def _version(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _validator(status: os.stat_result) -> str:
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"

"""Opens a zip, a tar or a folder as a mapping of its files. Nothing is unpacked, so no path in it leads anywhere."""

import lzma
import os
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import IO

from tutor.exercise.errors import ExerciseError
from tutor.exercise.project.sandbox import MAX_FILE_BYTES
from tutor.exercise.project.skeleton import HISTORY_AND_CACHES

Upload = Mapping[str, Callable[[], bytes]]
"""Each file's path as it was sent, and a function that reads it, up to one byte past the limit on its size."""

NEVER_WORK = HISTORY_AND_CACHES | {"node_modules", "__MACOSX", "Thumbs.db", "desktop.ini", ".idea", ".vscode"}
_MAX_TAR_BYTES = 1024**3
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError)
_ENCRYPTED_FLAG = 0x1
_UTF_8_NAME_FLAG = 0x800


def open_path(path: Path, max_bytes: int = MAX_FILE_BYTES) -> Upload:
    return _open_folder(path, max_bytes) if path.is_dir() else open_archive(path.read_bytes(), max_bytes)


def open_archive(content: bytes, max_bytes: int = MAX_FILE_BYTES) -> Upload:
    try:
        openers = _open_zip(content) if content.startswith(b"PK") else _open_tar(content)
    except _DAMAGE:
        raise ExerciseError("invalid", "This is not a zip or a tar, or it is damaged. Zip the folder again.") from None
    return {name: partial(_read_member, name, opener, max_bytes) for name, opener in openers.items()}


def read_start(path: Path, max_bytes: int) -> bytes:
    with path.open("rb") as stream:
        return stream.read(max_bytes + 1)


def _open_folder(folder: Path, max_bytes: int) -> Upload:
    """Links are not followed, because one could lead to the recruiter's own files."""
    upload = {}
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if name not in NEVER_WORK]
        for path in (Path(parent, name) for name in files):
            if path.is_file() and not path.is_symlink():
                upload[path.relative_to(folder).as_posix()] = partial(read_start, path, max_bytes)
    return upload


def _open_zip(content: bytes) -> dict[str, Callable[[], IO[bytes] | None]]:
    archive = zipfile.ZipFile(BytesIO(content))
    openers: dict[str, Callable[[], IO[bytes] | None]] = {}
    for entry in archive.infolist():
        if entry.flag_bits & _ENCRYPTED_FLAG:
            raise ExerciseError("invalid", "This zip has a password. Zip the folder again without one.")
        if not entry.filename.endswith(("/", "\\")) and not stat.S_ISLNK(entry.external_attr >> 16):
            openers[_zip_name(entry)] = partial(archive.open, entry)
    return openers


def _zip_name(entry: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 names without saying so, and Python then reads them as code page 437."""
    if not entry.flag_bits & _UTF_8_NAME_FLAG:
        with suppress(UnicodeError):
            return entry.filename.encode("cp437").decode()
    return entry.filename


def _open_tar(content: bytes) -> dict[str, Callable[[], IO[bytes] | None]]:
    archive = tarfile.open(fileobj=BytesIO(content))  # noqa: SIM115 (it is in memory, and is read later)
    openers: dict[str, Callable[[], IO[bytes] | None]] = {}
    for member in archive:
        if member.offset_data + member.size > _MAX_TAR_BYTES:
            raise ExerciseError("too_large", "This archive unpacks to over 1 GB. Leave out dependencies.")
        if member.isfile():
            openers[member.name] = partial(archive.extractfile, member)
    return openers


def _read_member(name: str, opener: Callable[[], IO[bytes] | None], max_bytes: int) -> bytes:
    try:
        stream = opener()
        return stream.read(max_bytes + 1) if stream else b""
    except (*_DAMAGE, NotImplementedError):
        message = f"{name[:200]!r} is damaged, or compressed in an unusual way. Zip the folder again."
        raise ExerciseError("invalid", message) from None

"""Says what a document may be called: `NAME` if public, `KIND/ID` if private.

An id may come from a stranger and hold anything. One rule serves every back end, so any backup restores anywhere.
"""

import re
from urllib.parse import unquote

from store.errors import StoreError

PUBLIC_NAMES = ("entities", "submissions", "residents", "lexicon")

_NAME = re.compile(r"[a-z][a-z0-9_-]{0,39}(/[^\x00\ud800-\udfff]+)?")
# Capitals are escaped for disks that ignore case, and a first letter where Windows would see a device.
_UNSAFE = re.compile(r"[^a-z0-9_-]|^(?=(?:con|prn|aux|nul|com\d|lpt\d)$).")
_MAX_FILE_NAME_LENGTH = 240


def is_name(name: str) -> bool:
    return bool(_NAME.fullmatch(name)) and len(escape(name.partition("/")[2])) <= _MAX_FILE_NAME_LENGTH


def check_name(name: str) -> None:
    if not is_name(name):
        raise StoreError("invalid", "That id is empty, too long or not text. Use it exactly as it was given to you.")


def escape(part: str) -> str:
    """Returns a file name that means the same on every system and stays in its folder."""
    return _UNSAFE.sub(lambda unsafe: "".join(f"%{byte:02x}" for byte in unsafe[0].encode()), part)


def unescape(file_name: str) -> str | None:
    """Returns the name behind a file name, or None for a file that we did not name, such as a copy made by hand."""
    part = unquote(file_name)
    return part if part and escape(part) == file_name else None

"""Makes booking references for the demo servers, which store nothing: a reference carries its own check digits."""

import secrets
import zlib


def new_reference(prefix: str) -> str:
    """Makes a reference such as `MESA-48201736`."""
    return _with_check_digits(f"{prefix}-{secrets.randbelow(10**6):06}")


def is_reference(text: str, prefix: str) -> bool:
    return text.startswith(f"{prefix}-") and text == _with_check_digits(text[:-2])


def _with_check_digits(body: str) -> str:
    return f"{body}{zlib.crc32(body.encode()) % 100:02}"

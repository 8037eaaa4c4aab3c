"""Settings from a file, read only when `--env-file` names it: a stray one must never point a test at a real store."""

import io
from pathlib import Path

from dotenv.parser import parse_stream

from api.errors import ApiError
from store.json_text import decode


def read_env_file(file: Path) -> dict[str, str]:
    """Values are taken as written: a `$` in a secret is not expanded."""
    try:
        text = decode(file.read_bytes())
    except OSError as error:
        raise ApiError("bad_settings", f"Cannot read {file}: {error.strerror}.") from None
    variables = {}
    for key, value, (written, line), unreadable in parse_stream(io.StringIO(text, newline=None)):
        if unreadable or (key and (value is None or "\0" in key + value)):
            line += written.count("\n", 0, len(written) - len(written.lstrip()))  # Blank lines come with the next one.
            raise ApiError("bad_settings", f"{file}, line {line}: write NAME=value, and close any quotes.")
        if key and value is not None:
            variables[key] = value
    return variables

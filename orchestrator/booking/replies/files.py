"""Finds the tickets and vouchers that an entity sends as pictures or PDFs inside its reply."""

import base64
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any

from orchestrator.booking.state import FILE_EXTENSIONS, File

MAX_FILES = 4
MAX_FILE_BYTES = 700_000
"""In base64, such a file stays under the megabyte past which GitHub stops returning a file's content."""


def find_files(result: Mapping[str, Any]) -> list[File]:
    """Returns the files that the city can keep. The reply's text names the others."""
    return list(islice(_files(result.get("content")), MAX_FILES))


def _files(content: object) -> Iterator[File]:
    for block in content if isinstance(content, list) else ():
        match block:
            case {"mimeType": str(kind), "data": str(data)} | {"resource": {"mimeType": str(kind), "blob": str(data)}}:
                with suppress(ValueError):
                    decoded = base64.b64decode(data)
                    if kind in FILE_EXTENSIONS and 0 < len(decoded) <= MAX_FILE_BYTES:
                        yield File(mime_type=kind, data=base64.b64encode(decoded).decode())

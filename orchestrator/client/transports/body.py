"""From the bytes of an HTTP body to the JSON texts in it.

The first bytes decide between plain JSON and server-sent events, because servers mislabel both.
The size limit applies while inflating, so a small compressed reply cannot fill memory.
"""

import asyncio
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterator

from orchestrator.client.errors import EntityError, quote
from orchestrator.client.messages import MAX_REPLY_BYTES, too_large

SLICE_BYTES = 64 * 1024
GZIP_OR_ZLIB = zlib.MAX_WBITS | 32


class BodyReader:
    def __init__(self, content_encoding: str) -> None:
        encoding = content_encoding.strip().lower()
        if encoding not in ("", "identity", "gzip", "x-gzip", "deflate"):
            raise _unreadable(f"is compressed as {quote(encoding)}, though the city asked for gzip")
        self._is_compressed = encoding not in ("", "identity")
        self._inflater = zlib.decompressobj(GZIP_OR_ZLIB)
        self._received = self._inflated = 0
        self._whole = bytearray()
        self.events: EventStream | None = None
        self._is_json = False

    async def feed(self, chunk: bytes) -> list[bytes]:
        """The texts that this chunk completes."""
        self._received += len(chunk)
        if self._received > MAX_REPLY_BYTES:
            raise too_large()
        if not self._is_compressed:
            return self._split(chunk)
        texts = []
        for piece in self._inflate(chunk):
            texts += self._split(piece)
            await asyncio.sleep(0)  # one chunk can inflate a thousandfold: let other requests run meanwhile
        return texts

    def finish(self) -> list[bytes]:
        """What was still open when the body ended."""
        return self.events.feed(b"\n\n\n") if self.events else [bytes(self._whole)]

    def _inflate(self, chunk: bytes) -> Iterator[bytes]:
        piece = b""
        while chunk or len(piece) == SLICE_BYTES:
            if self._inflater.eof:  # gzip allows several members in a row
                self._inflater = zlib.decompressobj(GZIP_OR_ZLIB)
            try:
                piece = self._inflater.decompress(chunk, SLICE_BYTES)
            except zlib.error:
                raise _unreadable("is not the gzip that it claims to be") from None
            chunk = self._inflater.unused_data if self._inflater.eof else self._inflater.unconsumed_tail
            self._inflated += len(piece)
            if self._inflated > MAX_REPLY_BYTES:
                raise too_large()
            yield piece

    def _split(self, piece: bytes) -> list[bytes]:
        if self.events:
            return self.events.feed(piece)
        self._whole += piece
        if self._is_json or BOM_UTF8.startswith(self._whole[:4]):
            return []
        self._whole = self._whole.removeprefix(BOM_UTF8).lstrip()
        self._is_json = self._whole.startswith((b"{", b"["))
        if self._is_json or not self._whole:
            return []
        self.events = EventStream()
        return self.events.feed(bytes(self._whole))


class EventStream:
    """Server-sent events, as the HTML standard reads them: lines end in CR, LF or both, anywhere in a chunk."""

    def __init__(self) -> None:
        self.last_id = b""
        self.retry_s = 0.0
        self._line = bytearray()
        self._data: list[bytes] = []
        self._after_cr = False

    def feed(self, piece: bytes) -> list[bytes]:
        if not piece:
            return []
        lines = (piece.removeprefix(b"\n") if self._after_cr else piece).splitlines(keepends=True)
        self._after_cr = piece.endswith(b"\r")
        texts = []
        for line in lines:
            self._line += line
            if line.endswith((b"\n", b"\r")):
                if field := bytes(self._line.rstrip(b"\r\n")):
                    self._read_field(field)
                elif self._data:
                    texts.append(b"\n".join(self._data))
                    self._data = []
                self._line.clear()
        return texts

    def _read_field(self, line: bytes) -> None:
        name, _, value = line.partition(b":")
        value = value.removeprefix(b" ")
        if name == b"data":
            self._data.append(value)
        elif name == b"id":
            self.last_id = value
        elif name == b"retry" and value.isdigit() and len(value) < 10:
            self.retry_s = int(value) / 1000


def _unreadable(problem: str) -> EntityError:
    return EntityError("entity_not_mcp", f"The entity's reply {problem}.", may_have_landed=True)

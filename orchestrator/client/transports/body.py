"""Turns the bytes of an HTTP body into the JSON texts that it holds.

The first bytes decide between plain JSON and server-sent events, because servers mislabel both.
The size limit applies while inflating, so a small compressed reply cannot fill memory.
"""

import asyncio
import codecs
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterator, Mapping
from email.message import Message as HeaderParser
from functools import lru_cache

from orchestrator.client.errors import EntityError, quote
from orchestrator.client.messages import MAX_REPLY_BYTES, too_large
from orchestrator.client.transports.reply_budget import charge_reply

SLICE_BYTES = 64 * 1024
GZIP_OR_ZLIB = zlib.MAX_WBITS | 32
MAX_OPENING_BYTES = 16 * 1024
# The beginnings of Python's names for real character sets. It has other codecs, which a stranger may not choose.
CHARSET_FAMILIES = ("iso8859", "cp", "mac", "koi8", "shift_jis", "euc", "gb", "big5", "tis", "utf-16", "utf-32")


class BodyReader:
    def __init__(self, headers: Mapping[str, str]) -> None:
        encoding = headers.get("content-encoding", "").strip().lower()
        if encoding not in ("", "identity", "gzip", "x-gzip", "deflate"):
            raise _unreadable(f"is compressed as {quote(encoding)}, though the city asked for gzip")
        self._is_compressed = encoding not in ("", "identity")
        self._inflater = zlib.decompressobj(GZIP_OR_ZLIB)
        self._received = self._inflated = 0
        self._whole = bytearray()
        self.events: EventStream | None = None
        self._is_json = False
        self._opening = b""
        self._charset = _declared_charset(headers.get("content-type", ""))
        self._wide_decoder: codecs.IncrementalDecoder | None = None

    @property
    def opening(self) -> str:
        """The start of the body, where an error's reason is."""
        return self._decode(self._opening)

    async def feed(self, chunk: bytes) -> list[str]:
        """Returns the texts that this chunk completes."""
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

    def finish(self) -> list[str]:
        """Returns the text that was still open when the body ended."""
        return [self._decode(self.events.unfinished_data() if self.events else bytes(self._whole))]

    def _decode(self, text: bytes) -> str:
        # Many servers declare their framework's default and send UTF-8, which no other text passes for by chance.
        try:
            return text.decode()
        except UnicodeDecodeError:
            return text.decode(self._charset, errors="replace")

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
            yield piece

    def _split(self, piece: bytes) -> list[str]:
        self._inflated += len(piece)
        if self._inflated > MAX_REPLY_BYTES:
            raise too_large()
        charge_reply(self._inflated - len(piece), self._inflated)
        if not self._opening and self._charset.startswith(("utf-16", "utf-32")):
            self._start_wide_decoder(piece)
        if self._wide_decoder:
            piece = self._wide_decoder.decode(piece).encode()
        self._opening += piece[: MAX_OPENING_BYTES - len(self._opening)]
        return [self._decode(text) for text in self._complete_texts(piece)]

    def _start_wide_decoder(self, piece: bytes) -> None:
        """UTF-16 and UTF-32 become UTF-8 as they arrive, since even their brackets and line ends differ."""
        is_big_endian = piece.startswith((b"\0", codecs.BOM_UTF16_BE))
        codec = self._charset[:6] + ("-be" if is_big_endian else "-le")
        self._wide_decoder = codecs.getincrementaldecoder(codec)(errors="replace")
        self._charset = "utf-8"

    def _complete_texts(self, piece: bytes) -> list[bytes]:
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
        """The id of the last event that arrived whole, which is where a broken stream is resumed."""
        self.retry_s = 0.0
        self.names_endpoint = False
        """Whether it held the `endpoint` event, with which the old HTTP+SSE transport begins."""
        self._pending_id = b""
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
            if not line.endswith((b"\n", b"\r")):
                continue
            field = bytes(self._line.rstrip(b"\r\n"))
            self._line.clear()
            if field:
                self._read_field(field)
                continue
            self.last_id = self._pending_id
            if self._data:
                texts.append(b"\n".join(self._data))
                self._data = []
        return texts

    def unfinished_data(self) -> bytes:
        """Returns the data of a last event that lacks its blank line."""
        self._read_field(bytes(self._line))
        return b"\n".join(self._data)

    def _read_field(self, line: bytes) -> None:
        name, _, value = line.partition(b":")
        value = value.removeprefix(b" ")
        if name == b"data":
            self._data.append(value)
        elif name == b"id":
            self._pending_id = value
        elif name == b"event" and value == b"endpoint":
            self.names_endpoint = True
        elif name == b"retry" and value.isdigit() and len(value) < 10:
            self.retry_s = int(value) / 1000


@lru_cache(maxsize=64)
def _declared_charset(content_type: str) -> str:
    header = HeaderParser()
    header["content-type"] = content_type
    try:
        name = codecs.lookup(header.get_content_charset("utf-8")).name
    except (LookupError, ValueError):
        return "utf-8"
    if name in ("iso8859-1", "ascii"):
        return "cp1252"  # Browsers read them so, and servers rely on it for € and curly quotes.
    return name if name.startswith(CHARSET_FAMILIES) else "utf-8"


def _unreadable(problem: str) -> EntityError:
    return EntityError("entity_not_mcp", f"The entity's reply {problem}.", may_have_landed=True)

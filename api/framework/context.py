"""Describes one call to a tool, resource or route: who makes it, and what it gets back."""

import ipaddress
from base64 import b64decode
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from starlette.requests import Request

from api.config.services import Services
from api.config.settings import Settings
from api.errors import ApiError, body_of, status_of
from api.framework.access import check_word
from common.errors import Gta7Error


async def _no_progress(done: float, total: float | None = None, message: str | None = None) -> None:
    """Only MCP carries progress."""


@dataclass(slots=True)
class CallContext:
    services: Services
    request: Request | None = None
    """None over stdio and in the terminal."""
    signed_in: bool = False
    """The keeper's token was checked, so no word is needed."""
    progress: Callable[[float, float | None, str | None], Awaitable[None]] = _no_progress
    word: str | None = field(default=None, repr=False)
    """The magic word, when it came as an argument."""
    entity: str | None = None
    """The entity that the call was about, for the log."""

    @property
    def settings(self) -> Settings:
        return self.services.settings

    def require_keeper(self) -> None:
        if not self.signed_in:
            check_word(self.services, self.client, self.word or self._word_in_header)

    @property
    def keeper(self) -> bool:
        try:
            self.require_keeper()
        except ApiError:
            return False
        return True

    @property
    def token(self) -> str | None:
        """Returns the invitation in the path of `/mcp/exercise/{token}`."""
        return self.request.path_params.get("token") if self.request else None

    @property
    def client(self) -> str:
        """Returns the address that rate limits count. Only what our own proxies appended is believed."""
        if self.request is None:
            return "local"
        hops = [hop.strip() for header in self.request.headers.getlist("x-forwarded-for") for hop in header.split(",")]
        hops.append(self.request.client.host if self.request.client else "unknown")
        address = hops[-1 - min(self.settings.proxies, len(hops) - 1)]
        with suppress(ValueError):
            six = ipaddress.IPv6Address(address)
            # One IPv6 customer holds a whole /64.
            return str(six.ipv4_mapped or ipaddress.ip_network((six, 64), strict=False))
        return address

    @property
    def base_url(self) -> str | None:
        """Returns the start of our links, with no final slash. Over stdio there is none, unless it was set."""
        if self.settings.public_url or self.request is None:
            return self.settings.public_url
        url = self.request.base_url
        if self.request.headers.get("x-forwarded-proto", "").startswith("https"):
            url = url.replace(scheme="https")
        return str(url).rstrip("/")

    @property
    def _word_in_header(self) -> str | None:
        scheme, _, word = (self.request.headers.get("authorization", "") if self.request else "").partition(" ")
        if scheme.lower() == "basic":
            with suppress(ValueError):
                return b64decode(word).decode().partition(":")[2]
        if scheme.lower() != "bearer":
            return None
        with suppress(UnicodeError):  # Headers are decoded as Latin-1, but curl sends UTF-8.
            return word.encode("latin-1").decode()
        return word


@dataclass(frozen=True, slots=True)
class Reply:
    """`text` and `data` are each enough alone, because some clients drop one."""

    text: str
    data: dict[str, Any] | None
    status: int = 200
    """For the HTTP routes. From 400 up, MCP clients see `isError`."""
    blocks: list[dict[str, Any]] | None = None
    """MCP content to send in place of `text`: an entity's own."""
    meta: dict[str, Any] | None = None
    """An entity's own `_meta`."""

    @classmethod
    def refusing(cls, refusal: Gta7Error) -> "Reply":
        return cls(str(refusal), body_of(refusal), status_of(refusal))

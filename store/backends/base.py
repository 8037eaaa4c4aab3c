"""Defines what a back end must do. It tries once: retrying and caching happen above it."""

from dataclasses import dataclass
from typing import Literal, NoReturn, Protocol, TypeAlias

from store.errors import StoreError

Kind: TypeAlias = Literal["files", "github", "postgres"]
Claim: TypeAlias = Literal["missing", "unchanged", "done"]
"""What a caller is about to be told on the strength of a read alone: that a record is missing, that its change is
refused or changes nothing, or that a write which seemed to fail was done."""


@dataclass(frozen=True)
class Stored:
    content: bytes
    version: str
    validator: str | None = None
    """Lets the back end tell cheaply that nothing changed: an ETag, or a file's size and times."""
    revision: int = 0
    """Grows with every write, where the back end counts them."""


def version_of(stored: Stored | None) -> str | None:
    return stored.version if stored else None


@dataclass(frozen=True)
class Commit:
    messages: tuple[str, ...]
    priority: bool
    """Exempts the write from the allowance of anonymous callers."""


class Backend(Protocol):
    """Failures are `StoreError`s; `Conflict`, `Outage` and `Throttled` are the ones worth another try."""

    @property
    def kind(self) -> Kind: ...

    def label(self, name: str) -> str:
        """Says where the document is, for messages. It never holds a private id."""

    async def read(self, name: str, known: Stored | None, *, priority: bool) -> Stored | None:
        """Returns the document, or None if there is none. `known` saves fetching what has not changed."""

    async def write(self, name: str, content: bytes, base: Stored | None, commit: Commit) -> Stored:
        """Stores `content` if the document is still `base`, else raises `Conflict`."""

    async def delete(self, name: str, base: Stored, commit: Commit) -> None:
        """Removes the document if it is still `base`, else raises `Conflict`."""

    async def names(self, prefix: str, *, priority: bool) -> list[str]:
        """Returns the names of the documents that start with `prefix`."""

    async def confirm_current(self, name: str, stored: Stored | None, *, priority: bool, claim: Claim) -> bool:
        """Says whether what a read just returned can be relied on. Only a back end with stale reads ever says no."""
        return True


@dataclass(frozen=True)
class Unconfigured:
    """Stands in for a back end that lacks a setting, so that only those who use it are refused."""

    kind: Kind
    advice: str

    def label(self, name: str) -> str:
        return name.partition("/")[0]

    async def read(self, *_: object, **__: object) -> NoReturn:
        raise StoreError("not_configured", self.advice)

    write = delete = names = confirm_current = read

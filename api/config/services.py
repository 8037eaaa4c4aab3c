"""Holds what one app shares between requests. Everything is built on first use, and keeps only caches."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar, cast

from api.config.settings import Settings
from api.config.stores import open_private, open_public
from store.documents import Documents

T = TypeVar("T")


class Services:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._built: dict[Callable[[Services], Any], Any] = {}

    @cached_property
    def public(self) -> Documents:
        return open_public(self.settings)

    @cached_property
    def private(self) -> Documents:
        return open_private(self.settings)

    def use(self, factory: Callable[["Services"], T]) -> T:
        """Returns what `factory` builds, calling it only once for this app."""
        if factory not in self._built:
            self._built[factory] = factory(self)
        return cast(T, self._built[factory])

    async def aclose(self) -> None:
        """Ends the connections and processes of whatever was built."""
        for built in self._built.values():
            close = getattr(built, "aclose", None)
            if close:
                await close()

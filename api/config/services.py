"""What one app shares between requests. Everything is built on first use, and holds caches only."""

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
        """The one thing that `factory` builds for this app."""
        if factory not in self._built:
            self._built[factory] = factory(self)
        return cast(T, self._built[factory])

    async def aclose(self) -> None:
        """Ends the connections and processes of whatever was built."""
        for built in self._built.values():
            if close := getattr(built, "aclose", None):
                await close()

"""Makes start-up quick, and does in it what nearly every first request would otherwise wait for."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

OBJECTS_BETWEEN_COLLECTIONS = 20_000
"""Python's own 700 would have the word lists, and every long reply, looked through again and again as they are read."""


@contextmanager
def starting_up() -> Iterator[None]:
    """Pauses garbage collection, since start-up makes some 200,000 objects that all live for good."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
        gc.enable()


def load_city() -> None:
    """Loads the city's code before a server listens, as hosts often start an instance ahead of its first request."""
    for module in ("orchestrator.orchestrate", "orchestrator.client.transports.pool"):
        import_module(module)

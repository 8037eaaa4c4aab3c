"""Pauses garbage collection during start-up, which makes some 200,000 objects that all live for good."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

OBJECTS_BETWEEN_COLLECTIONS = 20_000
"""Python's own 700 would have the word lists, and every long reply, looked through again and again as they are read."""


@contextmanager
def starting_up() -> Iterator[None]:
    """No collection runs inside, and none afterwards looks at what was made there."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
        gc.enable()

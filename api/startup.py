"""Pauses garbage collection during start-up, which makes some 200,000 objects that all live for good."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def starting_up() -> Iterator[None]:
    """No collection runs inside, and none afterwards looks at what was made there."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()

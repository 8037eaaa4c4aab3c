"""Starting up makes some 200,000 objects that live for good. Looking among them for garbage is wasted time."""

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

"""A check prints each thing that holds, and stops at the first that does not."""

import signal
import sys
from collections.abc import Callable


class Failure(Exception):
    pass


def expect(holds: object, what: str, seen: object = "") -> None:
    if not holds:
        raise Failure(f"This does not hold: {what}\n{str(seen)[:2000]}".strip())
    print(f"  ok: {what}", flush=True)


def conclude(check: Callable[[], None]) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("Stopped."))  # So that its processes and folders go too.
    try:
        check()
    except Failure as failure:
        sys.exit(f"FAILED: {failure}")

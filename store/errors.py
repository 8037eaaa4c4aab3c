"""Names the ways in which reading or writing a document can fail."""

from common.errors import Gta7Error


class StoreError(Gta7Error):
    """The store could not read or write a document."""


class Conflict(StoreError):
    """Somebody else wrote first, and nothing of ours was stored."""

    def __init__(self, label: str) -> None:
        super().__init__("not_stored", f"Others keep changing {label}. Try again, or set DATABASE_URL for a busy city.")


class Outage(StoreError):
    """A failure that may pass. A write that ends this way may still have landed."""

    def __init__(self, message: str) -> None:
        super().__init__("unavailable", message)


class Throttled(StoreError):
    """The service stored nothing and asks us to wait."""

    def __init__(self, message: str, seconds: float) -> None:
        super().__init__("rate_limited", message)
        self.seconds = seconds


def not_stored(cause: StoreError, *, in_doubt: bool = False) -> StoreError:
    """Returns the error that the caller of a failed write is given."""
    verdict = "The change was not confirmed, so look for it before repeating it." if in_doubt else "Nothing was stored."
    code = "not_stored" if isinstance(cause, Outage) else cause.code
    return StoreError(code, f"{cause} {verdict}", persisted=False, warning=str(cause))

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    level: Literal["ok", "warning", "problem"]
    """A problem stops something from working; a warning may be what the keeper wants."""
    text: str

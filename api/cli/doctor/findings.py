"""Defines one line of the doctor's report."""

from dataclasses import dataclass
from typing import Literal

Level = Literal["ok", "warning", "problem"]


@dataclass(frozen=True)
class Finding:
    level: Level
    """A problem stops something from working; a warning may be what the keeper wants."""
    text: str

"""The exercise family. Importing a module declares its tools.

Most instances never serve an interview, so `tutor.exercise` is loaded by the first call and not at start-up.
"""

from api.toolsets.exercise import candidate, keeper
from api.toolsets.exercise.access import toolset

__all__ = ["candidate", "keeper", "toolset"]

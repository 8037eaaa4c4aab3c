"""Declares the interview exercises' tools and routes. Importing a module of tools declares them.

Most instances never serve an interview, so `tutor.exercise` is loaded by the first call and not at start-up.
"""

from api.toolsets.exercise import candidate_tools, keeper_tools
from api.toolsets.exercise.access import toolset

__all__ = ["candidate_tools", "keeper_tools", "toolset"]

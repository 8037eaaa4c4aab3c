"""Declares the tutor's tools, the learner's routes and the lesson inside a chat."""

from api.toolsets.lessons import in_chat, notebook_tools, tools  # noqa: F401  Importing them declares them.
from api.toolsets.lessons.toolset import toolset

__all__ = ["toolset"]

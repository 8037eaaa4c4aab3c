"""Defines the exercises' error."""

from common.errors import Gta7Error


class ExerciseError(Gta7Error):
    """An exercise refuses a call. The message never quotes a hint."""

"""The exercise family. Importing a module declares its tools."""

from api.exercise import candidate, keeper
from api.exercise.desk import family

__all__ = ["candidate", "family", "keeper"]

from typing import Any


class ExerciseError(Exception):
    """A refusal. Its message names the cause and the next step, and never quotes a hint."""

    def __init__(self, code: str, message: str, details: dict[str, Any] | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.details = details or {}

from typing import Any


class LessonError(Exception):
    """A refusal. `details` travels with it as structured content."""

    def __init__(self, code: str, message: str, **details: Any) -> None:
        super().__init__(message)
        self.code = code
        self.details = details

"""Defines the base of every error that a user or a client may be shown.

Gta7Error
├── ApiError         a bad call, or a missing setting (api/errors.py)
├── CityError        the city refuses a request (orchestrator/errors.py)
│   └── EntityError  an entity failed or refused (orchestrator/client/errors.py)
├── LexiconError     the keeper's lexicon.json has a mistake (lexicon/errors.py)
├── StoreError       a document cannot be read or written (store/errors.py)
├── LessonError      a lesson refuses an action (tutor/lessons/errors.py)
└── ExerciseError    an exercise refuses a call (tutor/exercise/errors.py)

Any other exception is a bug: it is logged, and the client is told only its type.
"""

from typing import Any


class Gta7Error(Exception):
    """A refusal with a stable `code` and a message that names the cause and the next step.

    The `details` are added to the refusal's structured result, beside `error`.
    """

    def __init__(self, code: str, message: str, **details: Any) -> None:
        super().__init__(message)
        self.code = code
        self.details = details

"""The one place where any package's error becomes a result and an HTTP status."""

from typing import Any, Protocol

from lexicon.errors import LexiconError
from orchestrator.errors import CityError
from store.errors import StoreError
from tutor.exercise.errors import ExerciseError
from tutor.lessons.errors import LessonError


class ApiError(Exception):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class Refusal(Protocol):
    code: str


REFUSALS = (ApiError, CityError, ExerciseError, LessonError, LexiconError, StoreError)

_CODES_BY_STATUS = {
    401: ("magic_word_missing", "magic_word_wrong"),
    403: ("forbidden", "invitation_required", "magic_word_not_configured"),
    404: ("not_found",),
    409: ("conflict", "illegal_move", "taken"),
    410: ("expired",),
    413: ("too_large", "limit_reached"),
    415: ("not_json",),
    429: ("rate_limited",),
    500: ("damaged", "internal"),
    502: ("agent_failed",),
    503: ("not_configured", "unavailable", "not_stored", "wrong_secret"),
    504: ("entity_timeout",),
}
_STATUS = {code: status for status, codes in _CODES_BY_STATUS.items() for code in codes}


def status_of(refusal: Refusal) -> int:
    return _STATUS.get(refusal.code, 502 if refusal.code.startswith("entity_") else 400)


def body_of(refusal: Refusal) -> dict[str, Any]:
    return {"error": {"code": refusal.code, "message": str(refusal)}, **(getattr(refusal, "details", None) or {})}

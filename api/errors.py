"""Turns any package's error into a result and an HTTP status."""

from typing import Any

from pydantic import ConfigDict

from common.errors import Gta7Error
from common.results import ResultModel


class ApiError(Gta7Error):
    """A call is malformed or not allowed, or a setting that it needs is missing."""


class ErrorDetail(ResultModel):
    code: str
    message: str


class ErrorResult(ResultModel):
    """A refusal. Some add keys of their own beside `error`."""

    model_config = ConfigDict(extra="allow")

    error: ErrorDetail


_CODES_BY_STATUS = {
    401: ("magic_word_missing", "magic_word_wrong"),
    403: ("forbidden", "invitation_required", "magic_word_not_configured"),
    404: ("not_found",),
    405: ("wrong_method",),
    409: ("conflict", "illegal_move", "taken"),
    410: ("expired", "item_gone"),
    413: ("too_large", "limit_reached"),
    415: ("not_json",),
    429: ("rate_limited",),
    500: ("damaged", "internal"),
    502: ("agent_failed",),
    503: ("not_configured", "unavailable", "not_stored", "wrong_secret"),
    504: ("entity_timeout",),
}
_STATUS = {code: status for status, codes in _CODES_BY_STATUS.items() for code in codes}


def status_of(refusal: Gta7Error) -> int:
    return _STATUS.get(refusal.code, 502 if refusal.code.startswith("entity_") else 400)


def body_of(refusal: Gta7Error) -> dict[str, Any]:
    return ErrorResult(error=ErrorDetail(code=refusal.code, message=str(refusal))).to_json() | refusal.details

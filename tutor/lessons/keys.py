"""Ids are keys, because the endpoint is public.

The tutor holds the session id. The learner holds a one-way hash of it, which also names the stored lesson: either finds
the lesson with one read and no server secret, and the learner's key leads back to nothing.
"""

import base64
import hashlib
import json
import re
import secrets
import uuid
from typing import Annotated

from pydantic import Field

from tutor.lessons.errors import LessonError

SessionId = Annotated[str, Field(pattern=r"^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$")]
"""As it is stored."""

_KEY = re.compile(r"[a-z2-7]{26}")
_NOTEBOOK = re.compile(r"nb[a-z2-7]{24}")


def new_id() -> str:
    return str(uuid.uuid4())


def id_for_request(request_id: str, scope: str) -> str:
    """Returns the same session id whenever this request is sent again, on any instance."""
    digest = hashlib.sha256(json.dumps(["gta7 session", request_id, scope]).encode()).digest()
    return str(uuid.UUID(bytes=digest[:16], version=4))


def key_of(session_id: str) -> str:
    """Returns the learner's key to the tutor's session."""
    try:
        canonical = uuid.UUID(session_id.strip())
    except ValueError:
        raise LessonError(
            "not_found",
            "That is not a sessionId, which is a UUID; the key in a lesson's link is only the learner's. "
            "Find the lesson with tutor_list_sessions.",
        ) from None
    return _letters(hashlib.sha256(b"gta7 learner key" + canonical.bytes).digest())[:26]


def read_key(given: str) -> str:
    """Returns the key, which may be given alone or as the whole link."""
    key = given.strip().rpartition("#")[2]
    if not _KEY.fullmatch(key):
        raise LessonError("not_found", "That is not a lesson's key. It is the 26 characters after # in its link.")
    return key


def new_notebook() -> str:
    return _grouped(_letters(secrets.token_bytes(15)))


def read_notebook(given: str) -> str:
    """Returns a resume code in its usual spelling. People retype it, so case, spaces and dashes do not matter."""
    code = re.sub(r"[\W_]", "", given).lower()
    if not _NOTEBOOK.fullmatch(code):
        raise LessonError(
            "not_found",
            "That is not a notebook. A resume code looks like nb-xxxxxx-xxxxxx-xxxxxx-xxxxxx: "
            "check it, or start a lesson without one to be given a new one.",
        )
    return _grouped(code[2:])


def _letters(raw: bytes) -> str:
    # One case only: these name files, and some disks ignore case.
    return base64.b32encode(raw).decode().lower()


def _grouped(letters: str) -> str:
    return "-".join(["nb", *(letters[start : start + 6] for start in range(0, 24, 6))])

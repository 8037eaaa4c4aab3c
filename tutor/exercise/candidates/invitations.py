"""An invitation is a random token. Only its digest is stored, in the one private document that also holds its log."""

import hashlib
import hmac
import re
import secrets
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial

from store.documents import Documents, Json
from tutor.exercise.candidates.log import FORMAT, SAMPLE_ID, StoredLog, checked, document_name, timestamp
from tutor.exercise.errors import ExerciseError
from tutor.exercise.project.folder import Project

_TOKEN = re.compile(r"[0-9a-f]{40}")
_CANDIDATE = re.compile(rf"[0-9a-f]{{12}}|{SAMPLE_ID}")
_MAX_LISTED = 30


@dataclass(frozen=True)
class Invitation:
    candidate: str
    token: str
    expires: str


async def invite(documents: Documents, project: Project, label: str, hours: float) -> Invitation:
    token = secrets.token_hex(20)
    digest = _digest(token)
    invitation = Invitation(digest[:12], token, timestamp(datetime.now(UTC) + timedelta(hours=hours)))
    record = {
        "format": FORMAT,
        "candidate": invitation.candidate,
        "label": label,
        "exo": project.config.exo,
        "digest": digest,
        "invited": timestamp(),
        "expires": invitation.expires,
        "revoked": None,
        "lines": [],
    }
    name = document_name(invitation.candidate)
    await documents.change(name, lambda stored: (stored or record, None), message="Invite a candidate", priority=True)
    return invitation


async def accept(documents: Documents, project: Project, token: str) -> StoredLog:
    """The log of the invitation that `token` opens."""
    digest = _digest(token)
    admit = partial(_admit, project, digest)
    admit(await documents.find(document_name(digest[:12]), checked) if _TOKEN.fullmatch(token) else None)
    return StoredLog(documents, digest[:12], admit)


async def revoke(documents: Documents, candidate: str) -> Json:
    """The log stays."""
    if "digest" not in await find_interview(documents, candidate):
        raise ExerciseError("invalid", "The sample's open log is no invitation. Give an id from invite_candidate.")
    now = timestamp()

    def end(record: Json) -> tuple[Json, Json]:
        record["revoked"] = record["revoked"] or now
        return record, record

    return await documents.change(document_name(candidate), end, message="Revoke an invitation", priority=True)


async def find_interview(documents: Documents, candidate: str) -> Json:
    name = document_name(candidate)
    if _CANDIDATE.fullmatch(candidate) and (record := await documents.find(name, checked, priority=True)):
        return record
    names = await documents.names(document_name(""), priority=True)
    records = [(await documents.read(name, priority=True)).value or {} for name in names[:_MAX_LISTED]]
    known = ", ".join(f"{record.get('candidate')} ({record.get('label', 'open')})" for record in records)
    more = f" and {len(names) - _MAX_LISTED} more" if len(names) > _MAX_LISTED else ""
    step = f"Use one of: {known}{more}" if known else "Nobody was invited yet: call invite_candidate"
    raise ExerciseError("not_found", f"There is no candidate {candidate[:80]!r}. {step}.")


def _admit(project: Project, digest: str, record: Json) -> None:
    if record is None or not hmac.compare_digest(record["digest"], digest):
        raise ExerciseError("invitation_required", "This invitation is unknown. Check the URL with the recruiter.")
    if record["revoked"]:
        raise ExerciseError("expired", "This invitation was revoked. Ask the recruiter for a new one.")
    if record["expires"] <= timestamp():
        raise ExerciseError("expired", f"This invitation expired at {record['expires']}. Ask for a new one.")
    if record["exo"] != project.config.exo:
        raise ExerciseError("expired", "This invitation was for another exercise. Ask the recruiter for a new one.")


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()

"""Makes invitations and lets their holders in. An invitation is a random token, of which only a digest is stored."""

import hashlib
import hmac
import re
import secrets
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from store.documents import Documents, Json
from tutor.exercise.candidates.log import PREFIX, Line, timestamp, with_id, with_line
from tutor.exercise.candidates.record import CandidateRecord
from tutor.exercise.errors import ExerciseError
from tutor.exercise.project.catalog import Catalog
from tutor.exercise.project.config import Config
from tutor.exercise.project.folder import Project

MAX_LINES = 2000
_TOKEN = re.compile(r"[0-9a-f]{40}")
_ID_LENGTH = 12


def new_token() -> str:
    return secrets.token_hex(20)


async def invite(
    documents: Documents, project: Project, token: str, label: str, hours: float, minutes: float | None
) -> CandidateRecord:
    """Stores a new candidate, whose invitation the token opens."""
    if minutes and minutes > hours * 60:
        raise ExerciseError("invalid", f"{minutes:g} minutes do not fit in {hours:g} hours. Raise hours.")
    digest = _digest(token)
    record = CandidateRecord(
        candidate=digest[:_ID_LENGTH],
        label=label,
        exo=project.config.exo,
        digest=digest,
        invited=timestamp(),
        expires=timestamp(datetime.now(UTC) + timedelta(hours=hours)),
        minutes=minutes,
    )

    def create(stored: Json) -> tuple[Json, None]:
        return stored or record.to_document(), None

    await documents.change(PREFIX + record.candidate, create, message="Invite a candidate", priority=True)
    return record


@dataclass
class Invitation:
    """An invitation that its holder has opened. It is also the log of their interview."""

    documents: Documents
    record: CandidateRecord

    @classmethod
    async def open(cls, documents: Documents, token: str) -> "Invitation":
        """Refuses a token that is unknown or revoked. Opening an invitation does not start its clock."""
        digest = _digest(token)
        record = None
        if _TOKEN.fullmatch(token):
            record = await documents.find(PREFIX + digest[:_ID_LENGTH], CandidateRecord.parse)
        return cls(documents, _check_holder(record, digest))

    def project_in(self, catalog: Catalog) -> Project:
        usable, problems = catalog.load()
        if self.record.exo in usable:
            return usable[self.record.exo]
        if problems:  # Their messages are for the recruiter, and may be about another role.
            message = "This exercise's config has a mistake. Tell the recruiter, who can find it with gta7 doctor."
            raise ExerciseError("not_configured", message)
        raise ExerciseError("expired", "This invitation was for another exercise. Ask the recruiter for a new one.")

    def check_time(self) -> None:
        _check_time(self.record)

    def check_started(self) -> None:
        if self.record.started is None:
            raise ExerciseError("illegal_move", "The exercise has not started yet. Download the project first.")

    def current_record(self, document: Json) -> CandidateRecord:
        """Reads the record inside a write, and refuses if it was revoked or erased since it was opened."""
        return _check_holder(CandidateRecord.parse(document), self.record.digest)

    @property
    def deadline(self) -> str:
        return self.record.deadline

    async def read(self) -> list[Line]:
        return self.record.lines

    async def append(self, config: Config, line: Line) -> None:
        line = with_id(line)

        def add(document: Json) -> tuple[Json, CandidateRecord]:
            record = self.current_record(document)
            if line not in record.lines:
                _check_time(record)
            record.lines = with_line(record.lines, config, line)
            if len(record.lines) > MAX_LINES:
                message = f"This interview has had its {MAX_LINES:,} calls. Work can still be handed in."
                raise ExerciseError("limit_reached", message)
            return record.to_document(), record

        self.record = await self.documents.change(PREFIX + self.record.candidate, add, message="Log an interview call")


def _check_holder(record: CandidateRecord | None, digest: str) -> CandidateRecord:
    if record is None or not hmac.compare_digest(record.digest, digest):
        raise ExerciseError("invitation_required", "This invitation is unknown. Check the URL with the recruiter.")
    if record.revoked:
        raise ExerciseError("expired", "This invitation was revoked. Ask the recruiter for a new one.")
    return record


def _check_time(record: CandidateRecord) -> None:
    if not record.is_over:
        return
    if record.started is None:
        raise ExerciseError("expired", f"This invitation expired at {record.expires}. Ask for a new one.")
    raise ExerciseError(
        "expired", f"The time expired at {record.deadline}. Only submit_work still answers, and marks the work as late."
    )


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()

"""Stores the work that a candidate hands in. It has a document of its own, so that logging a call does not copy it."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress

from common.results import ResultModel
from store.documents import Documents, Json
from store.errors import StoreError
from tutor.exercise.candidates import log
from tutor.exercise.candidates.invitations import Invitation
from tutor.exercise.candidates.record import CandidateRecord
from tutor.exercise.errors import ExerciseError
from tutor.exercise.project.folder import Project
from tutor.exercise.project.sandbox import decode_source

PREFIX = "work/"
MAX_FILES = 200
MAX_TOTAL_BYTES = 600 * 1024
MAX_SUBMISSIONS = 50


class Submission(ResultModel):
    """It is stored, downloaded and graded in this one shape."""

    format: int = log.FORMAT
    candidate: str
    label: str
    exercise: str
    submitted_at: str
    late: bool
    files: dict[str, str]


class Receipt(ResultModel):
    submitted_at: str
    late: bool
    files: list[str]


async def submit(invitation: Invitation, project: Project, files: Mapping[str, str]) -> Receipt:
    """Replaces the candidate's earlier work. Late work is marked, and the last work that was on time is kept too."""
    record = invitation.record
    if record.started is None:
        invitation.check_time()
    try:
        checked = _check_files(project, files)
    except ExerciseError as refusal:
        line = {"ts": log.timestamp(), "tool": "submit_work", "files": len(files), "refused": refusal.code}
        with suppress(ExerciseError, StoreError):
            await invitation.append(project.config, line)
        raise
    if sum(line.get("tool") == "submit_work" and "refused" not in line for line in record.lines) >= MAX_SUBMISSIONS:
        raise ExerciseError("limit_reached", f"Work was handed in {MAX_SUBMISSIONS} times. The last one counts.")
    submission = Submission(
        candidate=record.candidate,
        label=record.label,
        exercise=record.exo,
        submitted_at=log.timestamp(),
        late=record.is_over,
        files=checked,
    )
    await _store_work(invitation.documents, submission)
    try:
        await _log_submission(invitation, project, submission)
    except ExerciseError as refusal:
        if refusal.code == "invitation_required":  # The candidate was erased meanwhile, so nothing may stay.
            await delete_work(invitation.documents, record.candidate)
        raise
    return Receipt(submitted_at=submission.submitted_at, late=submission.late, files=list(submission.files))


async def read_submissions(documents: Documents, record: CandidateRecord) -> list[Submission]:
    """Returns the latest submission. If that one is late, the last one that was on time follows it."""
    if record.submitted is None:
        return []

    def read(document: Json) -> list[Submission] | None:
        if log.check_format(document) is None:
            return None
        return [Submission.model_validate(stored) for stored in (document["latest"], document["onTime"]) if stored]

    return await documents.find(PREFIX + record.candidate, read, priority=True) or []


async def latest_submission(documents: Documents, record: CandidateRecord) -> Submission:
    submissions = await read_submissions(documents, record)
    if not submissions:
        message = f"Candidate {record.candidate} has handed nothing in. Their status is {record.status}."
        raise ExerciseError("not_found", message)
    return submissions[0]


async def delete_work(documents: Documents, candidate: str) -> None:
    await documents.delete(PREFIX + candidate, message="Erase a candidate's work", priority=True)


def _check_files(project: Project, files: Mapping[str, str]) -> dict[str, str]:
    """Returns the files under their paths from the project's folder. One bad file refuses them all."""
    if not files:
        raise ExerciseError("invalid", "files is empty. Send every file that the candidate changed or added.")
    total = sum(len(text.encode(errors="replace")) for text in files.values())
    if len(files) > MAX_FILES or total > MAX_TOTAL_BYTES:
        limit = f"{MAX_FILES} files and {MAX_TOTAL_BYTES // 1024} KB"
        raise ExerciseError("too_large", f"The limit is {limit}. Send only the files that were changed or added.")
    checked: dict[str, str] = {}
    for given, text in files.items():
        try:
            path = project.sandbox.admit_work(given)
        except ExerciseError:
            project.sandbox.check_for_typo(given)
            raise
        decode_source(text.encode(errors="replace"), given)
        if path in checked:
            raise ExerciseError("invalid", f"{path!r} is given twice, spelled in two ways. Send it once.")
        if _clashes_with_a_folder(project, path, checked):
            raise ExerciseError("invalid", f"{path!r} clashes with a folder of the same name. Give each file's path.")
        checked[path] = text
    return checked


def _clashes_with_a_folder(project: Project, path: str, others: Iterable[str]) -> bool:
    """Tells whether one name would have to be both a file and a folder."""
    file = project.root / path
    if os.path.isdir(file) or any(map(os.path.isfile, file.parents)):  # noqa: PTH112 (never raises)
        return True
    return any(other.startswith(f"{path}/") or path.startswith(f"{other}/") for other in others)


async def _store_work(documents: Documents, submission: Submission) -> None:
    def replace(document: Json) -> tuple[Json, None]:
        document = log.check_format(document) or {"format": log.FORMAT, "latest": None, "onTime": None}
        earlier = document["latest"]
        if earlier and earlier["submittedAt"] > submission.submitted_at:
            return document, None
        if earlier and submission.late and not earlier["late"]:
            document["onTime"] = earlier
        document["latest"] = submission.to_json()
        return document, None

    await documents.change(PREFIX + submission.candidate, replace, message="Store a candidate's work")


async def _log_submission(invitation: Invitation, project: Project, submission: Submission) -> None:
    line = log.with_id(
        {"ts": submission.submitted_at, "tool": "submit_work", "files": len(submission.files), "late": submission.late}
    )

    def add(document: Json) -> tuple[Json, None]:
        record = invitation.current_record(document)
        record.lines = log.with_line(record.lines, project.config, line)
        if submission.submitted_at >= (record.submitted or ""):
            record.submitted = submission.submitted_at
            record.submitted_files = list(submission.files)
            record.late = submission.late
        return record.to_document(), None

    await invitation.documents.change(log.PREFIX + submission.candidate, add, message="Log an interview call")

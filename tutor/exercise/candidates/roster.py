"""Finds, lists, revokes, grades and erases candidates for the keeper."""

import asyncio
import re
from collections.abc import Callable
from dataclasses import dataclass, field

from store.documents import Documents, Json
from store.errors import StoreError
from tutor.exercise.candidates.log import PREFIX, SAMPLE_ID, check_format, timestamp
from tutor.exercise.candidates.record import CandidateRecord, ImportedGrade
from tutor.exercise.candidates.submissions import delete_work
from tutor.exercise.errors import ExerciseError
from tutor.exercise.project.catalog import Catalog

PAGE_SIZE = 100
READS_AT_ONCE = 10
_CANDIDATE_ID = re.compile(r"[0-9a-f]{12}")
_MAX_SUGGESTED = 30


@dataclass
class RecordPage:
    records: list[CandidateRecord] = field(default_factory=list)
    next_cursor: str | None = None
    warnings: list[str] = field(default_factory=list)


async def list_records(
    documents: Documents, exo: str | None = None, cursor: str | None = None, size: int | None = PAGE_SIZE
) -> RecordPage:
    """Returns the candidates after `cursor`. Pages follow the ids, and each page is in the order of invitation."""
    if cursor and not _CANDIDATE_ID.fullmatch(cursor):
        raise ExerciseError("invalid", "That is not a cursor. Give nextCursor from the last result, or leave it out.")
    ids = [name.removeprefix(PREFIX) for name in await documents.names(PREFIX, priority=True)]
    ids = [id for id in ids if _CANDIDATE_ID.fullmatch(id) and id > (cursor or "")]
    page = RecordPage()
    for start in range(0, len(ids), READS_AT_ONCE):
        batch = ids[start : start + READS_AT_ONCE]
        records = await asyncio.gather(*(_read_or_warn(documents, id, page.warnings) for id in batch))
        page.records += [record for record in records if record and exo in (None, record.exo)]
        if size and len(page.records) > size:
            del page.records[size:]
            page.next_cursor = page.records[-1].candidate
            break
    page.records.sort(key=lambda record: record.invited)
    return page


async def list_records_of(
    documents: Documents,
    catalog: Catalog,
    exercise: str | None,
    cursor: str | None = None,
    size: int | None = PAGE_SIZE,
) -> RecordPage:
    """Lists the candidates of all exercises, or of one. That may be an exercise which is no longer offered."""
    if not exercise or not exercise.strip():
        return await list_records(documents, None, cursor, size)
    try:
        exo = catalog.choose(exercise).config.exo
    except ExerciseError:
        page = await list_records(documents, exercise, cursor, size)
        if page.records:
            return page
        raise
    return await list_records(documents, exo, cursor, size)


async def find_record(documents: Documents, candidate: str) -> CandidateRecord:
    candidate = _normalize_id(candidate)
    if candidate == SAMPLE_ID:
        raise ExerciseError("invalid", "The sample's open log is no invitation. Give an id from invite_candidate.")
    record = None
    if _CANDIDATE_ID.fullmatch(candidate):
        record = await documents.find(PREFIX + candidate, CandidateRecord.parse, priority=True)
    if record is None:
        raise await _unknown_candidate(documents, candidate)
    return record


async def find_log(documents: Documents, candidate: str) -> Json:
    """Returns a candidate's stored document, or the sample's."""
    if _normalize_id(candidate) != SAMPLE_ID:
        return (await find_record(documents, candidate)).to_document()
    document = await documents.find(PREFIX + SAMPLE_ID, check_format, priority=True)
    if document is None:
        raise await _unknown_candidate(documents, SAMPLE_ID)
    return document


async def revoke(documents: Documents, candidate: str) -> CandidateRecord:
    """Ends an invitation. The log and the work stay."""
    now = timestamp()

    def end(record: CandidateRecord) -> None:
        record.revoked = record.revoked or now

    return await _update(documents, candidate, end, "Revoke an invitation")


async def save_grade(documents: Documents, candidate: str, grade: ImportedGrade) -> CandidateRecord:
    def attach(record: CandidateRecord) -> None:
        if grade.submitted_at != record.submitted:
            message = f"This grade is not of the latest work of {record.label!r}. Download it and grade it again."
            raise ExerciseError("conflict", message)
        record.grade = grade

    return await _update(documents, candidate, attach, "Store a grade")


async def erase(documents: Documents, candidate: str) -> str:
    """Deletes the invitation, the log and the work, even if they are damaged. Returns the candidate's id."""
    candidate = _normalize_id(candidate)
    try:
        await find_record(documents, candidate)
    except (ExerciseError, StoreError) as error:
        if error.code == "not_found" and _CANDIDATE_ID.fullmatch(candidate):
            await delete_work(documents, candidate)  # An erasure that was interrupted may have left it.
        if error.code != "damaged":
            raise
    # The invitation goes first, so that no new work can arrive after the work is gone.
    await documents.delete(PREFIX + candidate, message="Erase a candidate", priority=True)
    await delete_work(documents, candidate)
    return candidate


async def _update(
    documents: Documents, candidate: str, edit: Callable[[CandidateRecord], None], message: str
) -> CandidateRecord:
    candidate = (await find_record(documents, candidate)).candidate

    def apply(document: Json) -> tuple[Json, CandidateRecord]:
        record = CandidateRecord.parse(document)
        if record is None:
            raise ExerciseError("not_found", f"Candidate {candidate} was erased.")
        edit(record)
        return record.to_document(), record

    return await documents.change(PREFIX + candidate, apply, message=message, priority=True)


async def _read_or_warn(documents: Documents, candidate: str, warnings: list[str]) -> CandidateRecord | None:
    """One damaged record does not hide the others."""
    try:
        return CandidateRecord.parse((await documents.read(PREFIX + candidate, priority=True)).value)
    except (ExerciseError, StoreError) as error:
        if error.code != "damaged":
            raise
        warnings.append(f"Candidate {candidate} is left out. {error}")
        return None


async def _unknown_candidate(documents: Documents, candidate: str) -> ExerciseError:
    page = await list_records(documents, size=_MAX_SUGGESTED)
    known = ", ".join(f"{record.candidate} ({record.label})" for record in page.records)
    advice = f"Use one of: {known}" if known else "Nobody was invited yet: call invite_candidate"
    more = " list_candidates has the rest." if page.next_cursor else ""
    return ExerciseError("not_found", f"There is no candidate {candidate[:80]!r}. {advice}.{more}")


def _normalize_id(candidate: str) -> str:
    return candidate.strip().lower()

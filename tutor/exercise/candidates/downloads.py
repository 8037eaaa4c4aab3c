"""Packs candidates for the recruiter: a CSV to sort in a spreadsheet, and a zip with every log and submission."""

import asyncio
import csv
import re
import zipfile
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from io import BytesIO, StringIO

from store.documents import Documents
from store.json_text import format_json
from tutor.exercise.candidates.changes import list_changes
from tutor.exercise.candidates.record import CandidateRecord
from tutor.exercise.candidates.roster import READS_AT_ONCE, RecordPage
from tutor.exercise.candidates.submissions import Submission, read_submissions
from tutor.exercise.candidates.summaries import CandidateSummary, log_page, summarize
from tutor.exercise.normalize import slug
from tutor.exercise.project.folder import Project

CSV_NAME = "candidates.csv"
LOG_NAME = "log.json"
SUBMISSION_NAME = "submission.json"
ON_TIME_NAME = "submission-on-time.json"
MAX_MEMBER_BYTES = 64 * 1024 * 1024
_NOT_READ_AS_TEXT = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]|[\s(]*\d[\d\s.,:/()%eE+-]*$")


def to_csv(records: Sequence[CandidateRecord]) -> bytes:
    """Returns one row for each candidate. The byte order mark makes Excel read the accents."""
    rows = [_csv_row(summarize(record)) for record in records]
    columns = dict.fromkeys(column for row in rows for column in row) or {"candidate": None}
    text = StringIO()
    # Every cell is quoted, so that a spreadsheet that splits at semicolons cannot start a formula inside one.
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerow(map(_as_cell, columns))
    writer.writerows([_as_cell(row.get(column)) for column in columns] for row in rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")


async def to_zip(documents: Documents, page: RecordPage, projects: Mapping[str, Project]) -> bytes:
    """Returns `candidates.csv`, and a folder with the log, the work and its diff for each candidate who started."""
    turns = asyncio.Semaphore(READS_AT_ONCE)

    async def read(record: CandidateRecord) -> list[Submission]:
        async with turns:
            return await read_submissions(documents, record)

    submissions = await asyncio.gather(*map(read, page.records))
    return await asyncio.to_thread(_write_zip, page, submissions, projects)


def _write_zip(page: RecordPage, submissions: Sequence[list[Submission]], projects: Mapping[str, Project]) -> bytes:
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(CSV_NAME, to_csv(page.records))
        if page.warnings:
            archive.writestr("warnings.txt", "\n".join(page.warnings))
        for record, handed_in in zip(page.records, submissions, strict=True):
            folder = f"{slug(record.exo, 'exercise')}/{slug(record.label, 'candidate')}-{record.candidate}"
            if record.lines:
                log = log_page(record.to_document(), whole=True)
                archive.writestr(f"{folder}/{LOG_NAME}", format_json(log.to_json()))
            for name, submission in zip((SUBMISSION_NAME, ON_TIME_NAME), handed_in, strict=False):
                archive.writestr(f"{folder}/{name}", format_json(submission.to_json()))
            if handed_in:
                changes = list_changes(projects.get(record.exo), handed_in[0].files)
                archive.writestr(f"{folder}/changes.diff", "".join(f"{change.diff}\n" for change in changes))
    return buffer.getvalue()


def _csv_row(summary: CandidateSummary) -> dict[str, object]:
    grade = summary.grade
    reported = sum(todo.solved_at is not None for todo in summary.todos)
    row: dict[str, object] = {
        # Some ids look like numbers, such as 1234e5678901, and the mark keeps them all alike.
        "candidate": f"#{summary.candidate}",
        "label": summary.label,
        "exercise": summary.exercise,
        "status": summary.status,
        "invited": summary.invited_at,
        "started": summary.started_at,
        "submitted": summary.submitted_at,
        "late": "yes" if summary.late else None,
        "minutes taken": _minutes_taken(summary),
        "hints": summary.hints,
        "test runs": summary.test_runs,
        "TODOs reported solved": reported if summary.test_runs else None,
        "TODOs graded solved": grade and sum(todo.is_solved for todo in grade.todos),
        "graded tests passing": grade and sum(todo.passing for todo in grade.todos),
        "graded tests failing": grade and sum(todo.failing for todo in grade.todos),
        "changed tests": grade and ", ".join(grade.changed_tests),
        "grade warnings": grade and " ".join(grade.warnings),
    }
    row |= {f"highest hint: {todo.id}": max(todo.hint_levels, default=0) for todo in summary.todos}
    return row | {f"solved: {todo.id}": "yes" if todo.is_solved else "no" for todo in (grade.todos if grade else ())}


def _minutes_taken(summary: CandidateSummary) -> int | None:
    if not summary.started_at or not summary.submitted_at:
        return None
    taken = datetime.fromisoformat(summary.submitted_at) - datetime.fromisoformat(summary.started_at)
    return round(taken / timedelta(minutes=1))


def _as_cell(value: object) -> str:
    """Puts an apostrophe before text that a spreadsheet would take for a formula, a number or a date."""
    if not isinstance(value, str):
        return "" if value is None else str(value)
    return f"'{value}" if _NOT_READ_AS_TEXT.match(value) else value

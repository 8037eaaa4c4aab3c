"""Builds what the candidate's page and the recruiter's page show of one candidate."""

import asyncio
from typing import Any

from common.results import ResultModel
from store.documents import Documents
from tutor.exercise.candidates.changes import FileChange, list_changes
from tutor.exercise.candidates.invitations import Invitation
from tutor.exercise.candidates.log import timestamp
from tutor.exercise.candidates.record import CandidateRecord
from tutor.exercise.candidates.submissions import Receipt, read_submissions
from tutor.exercise.candidates.summaries import CandidateSummary, log_page, summarize
from tutor.exercise.candidates.uploads import Work
from tutor.exercise.project.folder import Project


class TodoHeading(ResultModel):
    id: str
    title: str
    summary: str | None


class InvitationView(ResultModel):
    """The candidate's own view. It has neither their label nor their log."""

    url: str
    exercise: str
    stack: str
    minutes: float | None
    started_at: str | None
    deadline: str
    now: str
    """The server's time. The page counts down from it, because the browser's clock may be wrong."""
    hints_in_order: bool
    test_command: str
    todo_count: int
    todos: list[TodoHeading]
    """It is empty until the clock has started."""
    submission: Receipt | None


class UploadPlan(ResultModel):
    paths: dict[str, str]


class LeftOutFile(ResultModel):
    path: str
    code: str
    message: str


class WorkPreview(ResultModel):
    files: dict[str, str]
    changes: list[FileChange]
    left_out: list[LeftOutFile]


class SubmissionChanges(ResultModel):
    submitted_at: str
    late: bool
    changes: list[FileChange]


class CandidateView(ResultModel):
    summary: CandidateSummary
    lines: list[dict[str, Any]]
    submissions: list[SubmissionChanges]
    """The latest one. If it is late, the last one that was on time follows it."""


def describe_invitation(invitation: Invitation, project: Project, url: str) -> InvitationView:
    record = invitation.record
    config = project.config
    todos = [TodoHeading(id=todo.id, title=todo.title, summary=todo.summary) for todo in config.todos]
    receipt = None
    if record.submitted:
        receipt = Receipt(submitted_at=record.submitted, late=record.late, files=record.submitted_files)
    return InvitationView(
        url=url,
        exercise=config.exo,
        stack=config.stack,
        minutes=record.minutes,
        started_at=record.started,
        deadline=record.deadline,
        now=timestamp(),
        hints_in_order=config.hints_in_order,
        test_command=config.test_command,
        todo_count=len(todos),
        todos=todos if record.started else [],
        submission=receipt,
    )


def preview_work(project: Project, work: Work) -> WorkPreview:
    """The diffs are left out, because they would quote the skeleton without a line in the log."""
    changes = [change.model_copy(update={"diff": ""}) for change in list_changes(project, work.files)]
    return WorkPreview(
        files={change.path: work.files[change.path] for change in changes},
        changes=changes,
        left_out=[LeftOutFile(path=path, code=why.code, message=str(why)) for path, why in work.left_out.items()],
    )


async def describe_candidate(documents: Documents, record: CandidateRecord, project: Project | None) -> CandidateView:
    submissions = []
    for submission in await read_submissions(documents, record):
        changes = await asyncio.to_thread(list_changes, project, submission.files)
        submissions.append(
            SubmissionChanges(submitted_at=submission.submitted_at, late=submission.late, changes=changes)
        )
    lines = log_page(record.to_document(), whole=True).lines
    return CandidateView(summary=summarize(record), lines=lines, submissions=submissions)

"""Serves the routes behind the recruiter's page. Each one takes the magic word as a bearer token."""

import asyncio
from typing import Annotated, Any

from fastapi import Depends
from starlette.responses import Response

from api.framework.context import CallContext
from api.routes.router import Call, json_router
from api.toolsets.exercise.access import open_catalog
from api.toolsets.exercise.attachments import CsvResponse, ZipResponse, attachment_headers, check_size
from tutor.exercise.candidates import downloads, roster
from tutor.exercise.candidates.record import ImportedGrade
from tutor.exercise.candidates.submissions import Submission, latest_submission
from tutor.exercise.candidates.summaries import CandidateSummary, SummaryPage, summarize
from tutor.exercise.candidates.views import CandidateView, describe_candidate
from tutor.exercise.config_check import CatalogView, describe_catalog

router = json_router("exercise")

_NEEDS_THE_WORD: dict[str, Any] = {"security": [{"magicWord": []}]}


async def _keeper_call(call: Call) -> CallContext:
    call.require_keeper()
    return call


KeeperCall = Annotated[CallContext, Depends(_keeper_call)]


@router.get("/api/exercises", openapi_extra=_NEEDS_THE_WORD)
async def list_exercises(call: KeeperCall) -> CatalogView:
    """Returns the exercises with their TODOs, and what `gta7 doctor` would say of them."""
    return await asyncio.to_thread(describe_catalog, open_catalog(call))


@router.get("/api/candidates", openapi_extra=_NEEDS_THE_WORD)
async def list_candidate_summaries(
    call: KeeperCall, exercise: str | None = None, cursor: str | None = None
) -> SummaryPage:
    """Returns 100 candidates at a time, each with their hints, runs and grade for every TODO."""
    page = await roster.list_records_of(call.services.private, open_catalog(call), exercise, cursor)
    summaries = [summarize(record) for record in page.records]
    return SummaryPage(candidates=summaries, next_cursor=page.next_cursor, warnings=page.warnings)


@router.get("/api/candidates.csv", response_class=CsvResponse, openapi_extra=_NEEDS_THE_WORD)
async def download_candidates_csv(call: KeeperCall, exercise: str | None = None) -> Response:
    """Returns one row for each candidate."""
    page = await roster.list_records_of(call.services.private, open_catalog(call), exercise, size=None)
    return CsvResponse(downloads.to_csv(page.records), headers=attachment_headers("candidates.csv"))


@router.get("/api/candidates.zip", response_class=ZipResponse, openapi_extra=_NEEDS_THE_WORD)
async def download_candidates_zip(call: KeeperCall, exercise: str | None = None) -> Response:
    """Returns the CSV, and every candidate's log, work and diff. `python -m recruiter` takes this zip as it is."""
    catalog = open_catalog(call)
    page = await roster.list_records_of(call.services.private, catalog, exercise, size=None)
    projects, _ = catalog.load()
    content = await downloads.to_zip(call.services.private, page, projects)
    advice = "Download one exercise at a time, or use gta7 backup."
    check_size(content, serverless=call.settings.read_only_disk, advice=advice)
    return ZipResponse(content, headers=attachment_headers("candidates.zip"))


@router.get("/api/candidates/{candidate}", openapi_extra=_NEEDS_THE_WORD)
async def get_candidate(call: KeeperCall, candidate: str) -> CandidateView:
    """Returns one candidate's whole log, and how their work differs from the skeleton."""
    record = await roster.find_record(call.services.private, candidate)
    projects, _ = open_catalog(call).load()
    return await describe_candidate(call.services.private, record, projects.get(record.exo))


@router.get("/api/candidates/{candidate}/submission", openapi_extra=_NEEDS_THE_WORD)
async def download_submission(call: KeeperCall, candidate: str) -> Submission:
    """Returns what get_submission does, however long it is."""
    record = await roster.find_record(call.services.private, candidate)
    return await latest_submission(call.services.private, record)


@router.post("/api/candidates/{candidate}/grade", openapi_extra=_NEEDS_THE_WORD)
async def save_grade(call: KeeperCall, candidate: str, grade: ImportedGrade) -> CandidateSummary:
    """Keeps one result of `python -m recruiter --grade --json` beside the work that it graded."""
    return summarize(await roster.save_grade(call.services.private, candidate, grade))

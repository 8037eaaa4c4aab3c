"""Declares the candidate's tools, resources and prompt. A tool that only writes to the log counts as read-only."""

from functools import partial
from typing import Annotated
from urllib.parse import quote

from pydantic import Field

from api.framework.context import CallContext, Reply
from api.framework.toolset import ADDS, READS, REPLACES, Resource
from api.toolsets.exercise import replies
from api.toolsets.exercise.access import open_interview, open_invitation, toolset
from tutor.exercise import instructions

_RESULTS = "tutor.exercise.results"
_MIME_TYPES = {"md": "text/markdown", "json": "application/json"}


async def _log_malformed(call: CallContext, tool: str, fault: str) -> None:
    interview = await open_interview(call)
    await interview.log_refusal({"tool": tool, "fault": fault}, "invalid")


logged_tool = partial(toolset.tool, on_invalid_arguments=_log_malformed)


@logged_tool("List the TODOs", READS, result=f"{_RESULTS}:TodoList")
async def list_todos(call: CallContext) -> Reply:
    """Start an interview exercise here: each TODO's id, file, line and summary. Only tests tell which are done.
    Every exercise call is logged for the recruiter."""
    interview = await open_interview(call)
    return replies.todo_list(await interview.list_todos())


@logged_tool("Explain a test", READS, result=f"{_RESULTS}:MatchingTests")
async def explain_test(
    call: CallContext, name: Annotated[str, Field(max_length=1000), "Part of a test's name, a test file or a TODO id."]
) -> Reply:
    """The whole source of the exercise's matching tests, to explain what they expect without solving them."""
    interview = await open_interview(call)
    return replies.matching_tests(await interview.explain_test(name))


@logged_tool("Run the tests", ADDS, result=f"{_RESULTS}:RunResult")
async def run_tests(
    call: CallContext,
    filter: Annotated[str | None, "A TODO id, a test file or part of a test's name. Default: all tests."] = None,
    output: Annotated[str | None, "Hosted only: the last lines of the candidate's own run, or its JUnit XML."] = None,
    exit: Annotated[int | None, Field(ge=-(2**31), le=2**32), "Hosted only: that run's exit code."] = None,
) -> Reply:
    """Counts the exercise's passing and failing tests and gives each failure's first error. A local server runs them.
    A hosted one runs nothing: call it without output to get the command, then send output and exit."""
    interview = await open_interview(call)
    return replies.test_run(await interview.run_tests(filter, output, exit, call.progress))


@logged_tool("Get a hint", ADDS, result=f"{_RESULTS}:Hint")
async def get_hint(
    call: CallContext,
    todo_id: Annotated[str, Field(alias="todo_id"), "An id from list_todos."],
    level: Annotated[int, Field(ge=1, le=3), "1 direction, 2 approach, 3 pseudo-code."],
) -> Reply:
    """The recruiter's hint for one TODO. Call it only when the candidate asks, lowest level first:
    the recruiter sees every level taken."""
    interview = await open_interview(call)
    return replies.hint(await interview.get_hint(todo_id, level))


@logged_tool("Review my code", READS, result=f"{_RESULTS}:FileToReview")
async def review_my_code(
    call: CallContext,
    file: Annotated[str, "Its path from the project's folder."],
    content: Annotated[str | None, "Hosted only: the candidate's current version of the file."] = None,
) -> Reply:
    """One of the candidate's files, to review by asking questions and never by rewriting it."""
    interview = await open_interview(call)
    return replies.file_to_review(await interview.review_my_code(file, content))


@logged_tool("Read the API contract", READS, result=f"{_RESULTS}:ApiContract")
async def get_api_contract(
    call: CallContext,
    endpoint: Annotated[str | None, Field(max_length=1000), "Such as GET /api/items/{id}. Default: everything."] = None,
) -> Reply:
    """The API that the exercise is written against, or its sections and table rows on one endpoint."""
    interview = await open_interview(call)
    return replies.api_contract(await interview.get_api_contract(endpoint))


@toolset.tool("Hand in the work", REPLACES, result="tutor.exercise.candidates.submissions:Receipt")
async def submit_work(
    call: CallContext,
    files: Annotated[dict[str, str], "Every file that they changed or added: its path, and its whole text unedited."],
) -> Reply:
    """Hands the candidate's work to the recruiter, when they ask for it. It replaces all that was handed in before.
    After the time limit it is still kept, and marked as late."""
    from tutor.exercise.candidates.submissions import submit

    invitation, project = await open_invitation(call)
    return replies.receipt(await submit(invitation, project, files))


@toolset.resources
async def exercise_files(call: CallContext) -> list[Resource]:
    interview = await open_interview(call)
    return [
        Resource(
            # A client would tidy `../` out of a URI.
            f"exercise://files/{quote(file).replace('../', '..%2F')}",
            file,
            description,
            _MIME_TYPES.get(file.rpartition(".")[2], "text/plain"),
            partial(interview.read_resource, file),
        )
        for file, description in interview.resources().items()
    ]


@toolset.prompt("Interview tutor")
async def tutor(call: CallContext) -> str:
    """Makes the assistant a tutor for the interview exercise: questions and hints, never the solution."""
    interview = await open_interview(call)
    config = interview.project.config
    return instructions.in_language(f"{instructions.TUTOR}\n\nThe exercise is {config.exo!r}.", config.language)

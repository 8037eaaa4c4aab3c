"""Words the results of the exercise's tools as text too, for clients that drop structured content."""

from typing import TYPE_CHECKING

from api.framework.context import Reply
from tutor.exercise.markdown import fenced, inline

if TYPE_CHECKING:
    from tutor.exercise import results
    from tutor.exercise.candidates.submissions import Receipt
    from tutor.exercise.candidates.summaries import CandidateList

_HEADLINES = {
    "passed": "Passed",
    "failed": "Failed",
    "no_tests": "No test ran",
    "error": "The run did not complete",
    "unknown": "No JUnit XML, TAP or summary of Jest, Vitest, node:test, Surefire, Django or pytest was found",
}


def todo_list(result: "results.TodoList") -> Reply:
    rows = []
    for todo in result.todos:
        place = f"{todo.file}:{todo.line}" if todo.line else todo.file
        rows.append(f"- {todo.id} ({place}): {todo.summary}")
    deadline = f"Hand in the work with submit_work by {result.deadline}." if result.deadline else ""
    return _reply(result, f"The TODOs of {result.exo}:", "\n".join(rows), f"Tests: {result.test_command}", deadline)


def matching_tests(result: "results.MatchingTests") -> Reply:
    tests = [f"{test.file}:{test.line} {test.name}\n{fenced(test.excerpt)}" for test in result.matches]
    left_out = result.total - len(tests)
    return _reply(result, *tests, f"{left_out} more match: give more of the name." if left_out else "")


def test_run(result: "results.RunResult") -> Reply:
    counts = {"passing": result.passing, "failing": result.failing, "skipped": result.skipped}
    facts = [f"{count} {word}" for word, count in counts.items() if count is not None]
    if result.timed_out:
        facts.append("stopped at the limit on time (test_timeout_seconds) or output; look for an endless loop")
    elif result.exit is not None:
        facts.append(f"exit {result.exit}")
    facts.append(f"status {result.status}, source {result.source}")
    solved = f"Every test passes for: {', '.join(result.solved)}." if result.solved else ""
    failures = [f"- {failure.name}: {failure.error}" for failure in result.failures]
    failures += [f"- outside any test, {error.name}: {error.error}" for error in result.suite_errors]
    tail = f"The output ends:\n{fenced(result.tail)}" if result.tail else ""
    return _reply(result, f"{_HEADLINES[result.status]}: {', '.join(facts)}.", solved, "\n".join(failures), tail)


def hint(result: "results.Hint") -> Reply:
    return _reply(result, f"Hint {result.level} of 3 for {result.todo_id} (logged):", result.hint)


def file_to_review(result: "results.FileToReview") -> Reply:
    return _reply(result, f"{result.file}\n{fenced(result.content)}")


def api_contract(result: "results.ApiContract") -> Reply:
    return _reply(result, result.text)


def receipt(result: "Receipt") -> Reply:
    lateness = " The time was over, so it is marked as late." if result.late else ""
    text = (
        f"Handed in at {result.submitted_at}: {', '.join(result.files)}.{lateness} "
        "Handing in again replaces all of these files."
    )
    return Reply(text, result.to_json())


def candidate_list(result: "CandidateList") -> Reply:
    lines = []
    for row in result.candidates:
        facts = [row.exercise, f"{row.status} late" if row.late else row.status, f"hints: {row.hints}"]
        facts += [f"started {row.started_at}"] if row.started_at else []
        facts += [f"submitted {row.submitted_at}"] if row.submitted_at else []
        lines.append(f"- {row.candidate} {inline(row.label)}: {', '.join(facts)}")
    more = [f"There are more: call again with the cursor {result.next_cursor}."] if result.next_cursor else []
    return Reply("\n".join([*(lines or ["There are no candidates."]), *more, *result.warnings]), result.to_json())


def _reply(result: "results.LoggedResult", *paragraphs: str) -> Reply:
    """Puts the instruction first, so that it is not what a cut removes."""
    parts = (result.warning, result.note, result.instruction, *paragraphs)
    return Reply("\n\n".join(filter(None, parts)), result.to_json())

"""Writes a log up as one Markdown report. Whatever comes from the log goes into a code span or a code block."""

import json
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from itertools import groupby, pairwise
from pathlib import Path, PurePosixPath

from recruiter.logs import Entry, InterviewLog
from tutor.exercise.candidates.activity import (
    COMMAND_GIVEN,
    hint_given,
    hint_levels,
    is_refused,
    is_test_run,
    solved_at,
    solves,
)
from tutor.exercise.candidates.archives import open_path
from tutor.exercise.candidates.downloads import LOG_NAME, MAX_MEMBER_BYTES
from tutor.exercise.errors import ExerciseError
from tutor.exercise.markdown import fenced, inline
from tutor.exercise.normalize import slug

_NOT_DETAILS = ("ts", "tool", "event", "hint_excerpt", "todos", "cmd", "passed")
_MAX_DETAILS_LENGTH = 400
_MAX_CLOCK_SKEW = timedelta(seconds=30)


def report(log: InterviewLog) -> str:
    raw = "\n".join(json.dumps(entry.line, ensure_ascii=False) for entry in log.entries)
    prompt = Path(__file__).with_name("evaluation.md").read_text(encoding="utf-8")
    sections = {
        "Summary": _bullets(_summary(log)),
        "What this log can show": _bullets(_caveats(log)),
        "Hints per TODO": _hints(log),
        "Tests per TODO": _solved(log),
        "From a level-3 hint to a run that passes the TODO's own tests": _after_hints(log),
        "Sequence of calls": _sequence(log),
        "Timeline": _timeline(log),
        "Evaluation prompt": f"Give a model this prompt with the report.\n\n{fenced(prompt, 'text')}",
        "Raw log": fenced(raw, "json"),
    }
    return "\n\n".join(["# Interview report", *(f"## {title}\n\n{body}" for title, body in sections.items())])


def write_reports(download: Path, out: Path) -> str:
    """Writes a report for each log in the recruiter's download, zipped or not. Returns what to tell the recruiter."""
    files = open_path(download, MAX_MEMBER_BYTES)
    logs = [name for name in files if PurePosixPath(name).name == LOG_NAME]
    if not logs:
        raise ExerciseError("not_found", f"{download} holds no {LOG_NAME}. Give the zip from the recruiter's page.")
    out.mkdir(parents=True, exist_ok=True)
    for name in logs:
        log = InterviewLog()
        log.add_file(files[name]())
        parts = (slug(str(log.invitation.get(key) or ""), key) for key in ("label", "candidate"))
        (out / f"{'-'.join(parts)}.md").write_text(report(log) + "\n", encoding="utf-8", errors="replace")
    return f"Wrote {len(logs)} reports to {out}."


def _summary(log: InterviewLog) -> Iterator[str]:
    starts = [entry for entry in log.entries if entry.name == "session_start"]
    if starts:
        exercise = inline(starts[0].line.get("exo"))
        stack = starts[0].line.get("stack")
        yield f"Exercise: {exercise} ({inline(stack)})" if stack else f"Exercise: {exercise}"
    if log.invitation.get("label"):
        yield f"Candidate: {inline(log.invitation['label'])} ({inline(log.invitation.get('candidate'))})"
    if log.entries:
        first = min(entry.moment for entry in log.entries)
        last = max(entry.moment for entry in log.entries)
        yield f"From {first:%Y-%m-%d %H:%M} to {last:%Y-%m-%d %H:%M} UTC: {_duration(last - first)}"
    refused = sum(is_refused(entry.line) for entry in _calls(log))
    yield f"Sessions: {len(starts)}. Calls: {len(_calls(log))}, of which refused: {refused}"
    runs = _runs(log)
    yield f"Test runs: {len(runs)}. The last: {_details(runs[-1])}" if runs else "Test runs: 0"
    submissions = [entry for entry in log.entries if entry.name == "submit_work" and not is_refused(entry.line)]
    if submissions:
        lateness = ", **late**" if submissions[-1].line.get("late") else ""
        yield f"Work last handed in at {submissions[-1].moment:%Y-%m-%d %H:%M} UTC{lateness}"
    yield f"Damaged lines skipped: {log.damaged}"


def _caveats(log: InterviewLog) -> Iterator[str]:
    if log.invitation.get("invited"):
        yield (
            "If you saved this file from the server yourself, the server kept it, where the candidate could "
            "not edit it. It then holds every call that was answered."
        )
    else:
        yield (
            "Nothing in this file says that a server kept it. In a local exercise the candidate can edit the log, "
            "and read the hints from disk without a trace."
        )
    total = log.invitation.get("total")
    given = len(log.entries) + log.damaged
    if isinstance(total, int) and total != given:
        yield f"**The server has {total} lines and {given} were given.** Save each page once (`next_offset`), in order."
    if any(later.moment < earlier.moment - _MAX_CLOCK_SKEW for earlier, later in pairwise(log.entries)):
        yield "**The times go backwards in places.** A clock was changed, or lines were edited or joined out of order."
    if any(run.line.get("source") == "reported" for run in _runs(log)):
        yield "Runs marked `reported` are output that was pasted in. Use `--grade` on the code that you received."
    yield "It holds calls to the tutor's tools only: not the conversation, other assistants, or who wrote the code."


def _hints(log: InterviewLog) -> str:
    rows = []
    for todo_id, levels in _levels(log).items():
        names = dict.fromkeys([todo_id, log.titles.get(todo_id, todo_id)])
        rows.append((" ".join(map(inline, names)), " → ".join(map(str, levels)) or "none", str(max(levels, default=0))))
    return _table(("TODO", "Levels, in order", "Highest"), rows) or "No hint was given."


def _solved(log: InterviewLog) -> str:
    rows = []
    for todo_id in _levels(log):
        since = solved_at((entry.line for entry in log.entries), todo_id)
        moment = next((entry.moment for entry in log.entries if entry.line["ts"] == since), None)
        rows.append((inline(todo_id), f"since {moment:%H:%M:%S}" if moment else "not in any logged run, or no longer"))
    return _table(("TODO", "Its own tests pass (UTC)"), rows) or "No TODO is known."


def _after_hints(log: InterviewLog) -> str:
    """Lists each TODO's first level-3 hint, and the next run in which its own tests passed."""
    rows: dict[str, Sequence[str]] = {}
    for position, entry in enumerate(log.entries):
        todo_id, level = hint_given(entry.line) or ("", 0)
        if level != 3 or todo_id in rows:
            continue
        run = next((later for later in log.entries[position:] if solves(later.line, todo_id)), None)
        outcome = (_duration(run.moment - entry.moment), _details(run)) if run else ("no passing run followed", "")
        rows[todo_id] = (inline(todo_id), f"{entry.moment:%H:%M:%S}", *outcome)
    header = ("TODO", "Hint at (UTC)", "Time to pass", "That run")
    return _table(header, list(rows.values())) or "No level-3 hint was given."


def _sequence(log: InterviewLog) -> str:
    names = (inline(entry.name) + (" (refused)" if is_refused(entry.line) else "") for entry in _calls(log))
    steps = ((name, len(list(repeats))) for name, repeats in groupby(names))
    return " → ".join(name if count == 1 else f"{name} ×{count}" for name, count in steps) or "There was no call."


def _timeline(log: InterviewLog) -> str:
    rows = [
        (f"{entry.moment:%m-%d %H:%M:%S}", _duration(entry.moment - before.moment), inline(entry.name), _details(entry))
        for before, entry in pairwise([*log.entries[:1], *log.entries])
    ]
    return _table(("Time (UTC)", "After", "Call", "Details"), rows) or "The log is empty."


def _calls(log: InterviewLog) -> list[Entry]:
    """Asking for the command and reporting its output are one call to a reader."""
    calls = (entry for entry in log.entries if entry.name != "session_start")
    return [entry for entry in calls if entry.line.get("refused") != COMMAND_GIVEN]


def _runs(log: InterviewLog) -> list[Entry]:
    return [entry for entry in log.entries if is_test_run(entry.line)]


def _levels(log: InterviewLog) -> dict[str, list[int]]:
    return {todo_id: [] for todo_id in log.titles} | hint_levels(entry.line for entry in log.entries)


def _details(entry: Entry) -> str:
    details = {key: value for key, value in entry.line.items() if key not in _NOT_DETAILS and value not in (None, [])}
    shown = [_detail(key, value) for key, value in details.items()]
    return inline(", ".join(shown)[:_MAX_DETAILS_LENGTH]) if shown else ""


def _detail(key: str, value: object) -> str:
    if (key, value) == ("refused", COMMAND_GIVEN):
        return "was given the command to run"
    return f"{key}: {' + '.join(map(str, value)) if isinstance(value, list) else value}"


def _duration(span: timedelta) -> str:
    if span < timedelta(0):
        return f"-{_duration(-span)}"
    minutes, seconds = divmod(round(span.total_seconds()), 60)
    hours, minutes = divmod(minutes, 60)
    if hours:
        return f"{hours} h {minutes:02} min"
    return f"{minutes} min {seconds:02} s" if minutes else f"{seconds} s"


def _bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows] if rows else []
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)

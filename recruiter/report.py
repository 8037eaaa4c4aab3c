"""One self-contained Markdown report. Whatever comes from the log goes into a code span or a code block."""

import json
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from itertools import groupby, pairwise
from pathlib import Path

from recruiter.measures import after_last_hints, calls, hint_levels, runs
from recruiter.reading import Entry, Record
from tutor.exercise.markdown import fenced, inline

_NOT_DETAILS = ("ts", "tool", "event", "hint_excerpt", "todos", "cmd")


def report(record: Record) -> str:
    raw = "\n".join(json.dumps(entry.line, ensure_ascii=False) for entry in record.entries)
    prompt = Path(__file__).with_name("evaluation.md").read_text(encoding="utf-8")
    sections = {
        "Summary": _bullets(_summary(record)),
        "What this log can show": _bullets(_caveats(record)),
        "Hints per TODO": _hints(record),
        "From a level-3 hint to the next passing run": _after_hints(record),
        "Sequence of calls": _sequence(record),
        "Timeline": _timeline(record),
        "Evaluation prompt": f"Give a model this prompt with the report.\n\n{fenced(prompt, 'text')}",
        "Raw log": fenced(raw, "json"),
    }
    return "\n\n".join(["# Interview report", *(f"## {title}\n\n{body}" for title, body in sections.items())])


def _summary(record: Record) -> Iterator[str]:
    starts = [entry for entry in record.entries if entry.what == "session_start"]
    if starts:
        stack = starts[0].line.get("stack")
        yield f"Exercise: {inline(starts[0].line.get('exo'))}{f' ({inline(stack)})' if stack else ''}"
    if label := record.invitation.get("label"):
        yield f"Candidate: {inline(label)} ({inline(record.invitation.get('candidate'))})"
    if moments := [entry.moment for entry in record.entries]:
        first, last = min(moments), max(moments)
        yield f"From {first:%Y-%m-%d %H:%M} to {last:%Y-%m-%d %H:%M} UTC: {_duration(last - first)}"
    refused = sum(entry.refused for entry in record.entries)
    yield f"Sessions: {len(starts)}. Calls: {len(calls(record))}, of which refused: {refused}"
    done = runs(record)
    yield f"Test runs: {len(done)}" + (f". The last: {_details(done[-1])}" if done else "")
    yield f"Damaged lines skipped: {record.damaged}"


def _caveats(record: Record) -> Iterator[str]:
    if record.invitation.get("invited"):
        yield (
            "If you saved this file from `get_interview_log` yourself, the server kept it, where the candidate could "
            "not edit it. It then holds every call that was answered."
        )
    else:
        yield (
            "Nothing in this file says that a server kept it. In a local exercise the candidate can edit the log, "
            "and read the hints from disk without a trace."
        )
    total, read = record.invitation.get("total"), len(record.entries) + record.damaged
    if isinstance(total, int) and total != read:
        yield f"**The server has {total} lines and {read} were given.** Save each page once (`next_offset`), in order."
    if any(later.moment < earlier.moment - timedelta(seconds=30) for earlier, later in pairwise(record.entries)):
        yield "**The times go backwards in places.** A clock was changed, or lines were edited or joined out of order."
    if any(run.line.get("source") == "reported" for run in runs(record)):
        yield "Runs marked `reported` are output that was pasted in. Run the tests yourself on the code you received."
    yield "It holds calls to the tutor's tools only: not the conversation, other assistants, or who wrote the code."


def _hints(record: Record) -> str:
    rows = [
        (
            " ".join(map(inline, dict.fromkeys([todo, record.titles.get(todo, todo)]))),
            " → ".join(map(str, levels)) or "none",
            str(max(levels, default=0)),
        )
        for todo, levels in hint_levels(record).items()
    ]
    return _table(("TODO", "Levels, in order", "Highest"), rows) or "No hint was given."


def _after_hints(record: Record) -> str:
    rows = [
        (
            inline(after.todo),
            f"{after.hint.moment:%H:%M:%S}",
            _duration(run.moment - after.hint.moment) if (run := after.passing_run) else "no passing run followed",
            _details(run) if run else "",
        )
        for after in after_last_hints(record)
    ]
    return _table(("TODO", "Hint at (UTC)", "Time to pass", "That run"), rows) or "No level-3 hint was given."


def _sequence(record: Record) -> str:
    names = (f"{inline(entry.what)}{' (refused)' if entry.refused else ''}" for entry in calls(record))
    steps = ((name, len(list(repeats))) for name, repeats in groupby(names))
    return " → ".join(name if count == 1 else f"{name} ×{count}" for name, count in steps) or "There was no call."


def _timeline(record: Record) -> str:
    rows = [
        (
            f"{entry.moment:%m-%d %H:%M:%S}",
            _duration(entry.moment - before.moment),
            inline(entry.what),
            _details(entry),
        )
        for before, entry in pairwise([*record.entries[:1], *record.entries])
    ]
    return _table(("Time (UTC)", "After", "Call", "Details"), rows) or "The log is empty."


def _details(entry: Entry) -> str:
    shown = {key: value for key, value in entry.line.items() if key not in _NOT_DETAILS and value is not None}
    return inline(", ".join(f"{key}: {value}" for key, value in shown.items())[:400]) if shown else ""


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

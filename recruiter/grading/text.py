"""Words grades for a terminal. The candidate's text is stripped of anything that could drive it."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from recruiter.grading.batch import Batch
from recruiter.grading.grade import Grade, TodoGrade
from tutor.exercise.normalize import printable

_MAX_FAILURES_SHOWN = 10
_MAX_NAME_LENGTH = 40


def describe_grade(grade: Grade) -> str:
    solved = sum(todo.solved for todo in grade.todos)
    lines = [f"{_name(grade)}: {solved} of {len(grade.todos)} TODOs of {grade.exercise} solved"]
    others = [grade.other_tests] if grade.other_tests.passing or grade.other_tests.failing else []
    for todo in (*grade.todos, *others):
        verdict = "solved" if todo.solved else "not solved"
        heading = f"{todo.id}: {verdict}," if todo.id else "Tests of no TODO:"
        lines += ["", f"{heading} {todo.passing} of {todo.passing + todo.failing} tests pass"]
        lines += [f"  ✗ {failure.name}: {failure.error}" for failure in todo.failures[:_MAX_FAILURES_SHOWN]]
    notes = list(_notes(grade))
    return _join([*lines, "", *notes] if notes else lines)


def describe_batch(batch: Batch) -> str:
    lines: list[str] = []
    for exercise, group in groupby(batch.grades, key=lambda grade: grade.exercise):
        grades = list(group)
        header = [exercise, "solved", *(todo.id for todo in grades[0].todos), "flags"]
        lines += [*_align([header, *map(_row, grades)]), ""]
    for grade in batch.grades:
        lines += [f"{_name(grade)}: {note}" for note in _notes(grade)]
    lines += [f"{error.submission} was not graded: {error.error}" for error in batch.errors]
    if batch.skipped:
        lines.append(f"Submissions skipped, because they are for other exercises: {len(batch.skipped)}.")
    return _join(lines).rstrip()


def _row(grade: Grade) -> list[str]:
    flags = {"late": grade.late, "changed tests": grade.changed_tests, "warnings": grade.warnings}
    solved = f"{sum(todo.solved for todo in grade.todos)}/{len(grade.todos)}"
    return [_name(grade), solved, *map(_score, grade.todos), ", ".join(flag for flag in flags if flags[flag])]


def _score(todo: TodoGrade) -> str:
    return f"{'✓' if todo.solved else '✗'} {todo.passing}/{todo.passing + todo.failing}"


def _name(grade: Grade) -> str:
    if grade.label and grade.candidate:
        return f"{grade.label[:_MAX_NAME_LENGTH]} ({grade.candidate})"
    return grade.submission


def _notes(grade: Grade) -> Iterator[str]:
    if grade.changed_tests:
        yield f"Changed tests or runner settings, in place of which yours were used: {', '.join(grade.changed_tests)}"
    if grade.added_tests:
        yield f"Tests of their own, which were not run: {', '.join(grade.added_tests)}"
    if grade.late:
        yield "Handed in late."
    yield from grade.warnings


def _align(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def _join(lines: Sequence[str]) -> str:
    return "\n".join(map(printable, lines))

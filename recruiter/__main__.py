"""Reports on interviews, grades submissions, or exports the candidate's copy of an exercise."""

import argparse
import asyncio
import io
import json
import sys
from collections.abc import Sequence
from pathlib import Path

from recruiter.export import export
from recruiter.grading.batch import grade_batch
from recruiter.grading.grade import grade
from recruiter.grading.inputs import find_submissions
from recruiter.grading.text import describe_batch, describe_grade
from recruiter.logs import read_log
from recruiter.report import report, write_reports
from tutor.exercise.errors import ExerciseError
from tutor.exercise.project.catalog import Catalog

_EXAMPLES = """\
examples:
  python -m recruiter log.json                            print one candidate's report
  python -m recruiter candidates.zip --reports reports    write every candidate's report
  python -m recruiter exercise --grade candidates.zip     grade everyone's work
  python -m recruiter exercise --export OUT --url URL     write a candidate's copy
"""
_RUNS_THEIR_CODE = (
    "Grading runs the candidate's code on this machine, with your permissions. "
    "Use a container or a virtual machine for work that you have not read."
)
_INTERRUPTED = 130


def main(given: Sequence[str] | None = None) -> int:
    arguments = _parse_arguments(given)
    source = arguments.sources[0]
    status = 0
    try:
        if arguments.grade:
            text, status = _grade(source, arguments.grade, as_json=arguments.json, jobs=arguments.jobs)
        elif arguments.export:
            text = _export(source, arguments.export, arguments.url)
        elif arguments.reports:
            text = write_reports(source, arguments.reports)
        else:
            text = report(read_log(arguments.sources))
    except (ExerciseError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED
    if isinstance(sys.stdout, io.TextIOWrapper):  # Windows would write a redirected report in its own code page.
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    print(text)
    return status


def _parse_arguments(given: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m recruiter",
        description=__doc__,
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "sources",
        metavar="DIR_OR_LOG",
        type=Path,
        nargs="+",
        help="an exercise's folder, its log, the saved results of get_interview_log, or the recruiter's download",
    )
    action = parser.add_mutually_exclusive_group()
    action.add_argument(
        "--grade",
        metavar="SUBMISSION",
        type=Path,
        help="run your tests over a saved submission, a folder or a zip, or over many. This runs the candidate's code",
    )
    action.add_argument("--reports", metavar="OUT", type=Path, help="write a report for each log in a download")
    action.add_argument("--export", metavar="OUT", type=Path, help="write the candidate's copy to this new folder")
    parser.add_argument("--url", help="with --export: the URL from invite_candidate")
    parser.add_argument(
        "--json", action="store_true", help="with --grade: print JSON, which the recruiter's page takes"
    )
    parser.add_argument("--jobs", metavar="N", type=int, default=1, help="with --grade: grade N submissions at once")
    arguments = parser.parse_args(given)
    if bool(arguments.export) != bool(arguments.url):
        parser.error("--export and --url go together")
    if arguments.json and not arguments.grade:
        parser.error("--json goes with --grade")
    if arguments.jobs < 1:
        parser.error("--jobs must be 1 or more")
    if len(arguments.sources) > 1 and (arguments.export or arguments.grade or arguments.reports):
        parser.error("--export, --grade and --reports take one path before them")
    return arguments


def _grade(exercise: Path, path: Path, *, as_json: bool, jobs: int) -> tuple[str, int]:
    """Returns the text to print, and the exit status. Failing tests are a result, and so give 0."""
    catalog = Catalog.open(exercise)
    usable, problems = catalog.load()
    if not usable:
        raise problems[0]
    inputs = find_submissions(catalog, path)
    print(_RUNS_THEIR_CODE, file=sys.stderr)
    if not inputs.is_batch:
        [(name, load)] = inputs.loaders.items()
        result = asyncio.run(grade(name, load()))
        return _to_json(result.to_json()) if as_json else describe_grade(result), 0
    batch = asyncio.run(grade_batch(inputs, jobs))
    if as_json and batch.errors:
        print(f'Submissions not graded: {len(batch.errors)}. See "errors" in the output.', file=sys.stderr)
    status = 1 if batch.errors or not batch.grades else 0
    return _to_json(batch.to_json()) if as_json else describe_batch(batch), status


def _export(exercise: Path, out: Path, url: str) -> str:
    projects = Catalog.open(exercise).projects
    if len(projects) > 1:
        folders = ", ".join(project.root.name for project in projects)
        raise ExerciseError("invalid", f"{exercise} holds several exercises. Give one of its folders: {folders}.")
    return export(projects[0], out, url)


def _to_json(value: object) -> str:
    return json.dumps(value, indent=2)


if __name__ == "__main__":
    sys.exit(main())

"""`python -m recruiter DIR_OR_LOG` prints the report; with `--export OUT --url URL` it writes the candidate's copy."""

import argparse
import io
import sys
from collections.abc import Sequence
from pathlib import Path

from recruiter.export import export
from recruiter.reading import read_interview
from recruiter.report import report
from tutor.exercise.errors import ExerciseError


def main(given: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="python -m recruiter", description="Report on an interview, or export the candidate's copy."
    )
    parser.add_argument(
        "sources",
        metavar="DIR_OR_LOG",
        type=Path,
        nargs="+",
        help="an exercise's folder, its log, or the saved results of get_interview_log",
    )
    parser.add_argument("--export", metavar="OUT", type=Path, help="write the candidate's copy to this new folder")
    parser.add_argument("--url", help="with --export: the URL from invite_candidate")
    arguments = parser.parse_args(given)
    if bool(arguments.export) != bool(arguments.url):
        parser.error("--export and --url go together")
    if arguments.export and len(arguments.sources) > 1:
        parser.error("--export takes one exercise's folder")

    try:
        if arguments.export:
            text = export(arguments.sources[0], arguments.export, arguments.url)
        else:
            text = report(read_interview(arguments.sources))
    except (ExerciseError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    if isinstance(sys.stdout, io.TextIOWrapper):  # Windows would write a redirected report in its own code page
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    print(text)
    return 0


if __name__ == "__main__":
    sys.exit(main())

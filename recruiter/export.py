"""Writes the candidate's copy of an exercise to a folder."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from tutor.exercise.errors import ExerciseError
from tutor.exercise.project.config import CONFIG_FILE
from tutor.exercise.project.folder import Project
from tutor.exercise.project.skeleton import CLIENT_FILE, Skeleton

_INVITATION = re.compile(r"https?://[^\s/]+\S*/mcp/exercise/[^\s/]+/?")


def export(project: Project, out: Path, url: str) -> str:
    """Writes the copy, and returns what to tell the recruiter."""
    if not _INVITATION.fullmatch(url):
        raise ExerciseError("invalid", "--url is not like https://HOST/mcp/exercise/TOKEN. Use invite_candidate's.")
    if out.resolve().is_relative_to(project.root):
        raise ExerciseError("invalid", f"{out} is inside the exercise. Export to a folder outside it.")
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise ExerciseError("conflict", f"{out} exists and is not empty. Export to a new folder.")

    skeleton = project.skeleton
    for name, source in skeleton.files.items():
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, out / name)
    for name, text in skeleton.generated_files(url).items():
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (out / name).write_text(text, encoding="utf-8")
    return "\n".join(_describe(skeleton, out))


def _describe(skeleton: Skeleton, out: Path) -> Iterator[str]:
    count = len(skeleton.files)
    yield f"Wrote {count} files to {out}, a {CONFIG_FILE} without hints and a {CLIENT_FILE} for the invitation."
    lists = {
        "Left out": [f"{name} ({reason})" for name, reason in skeleton.left_out.items()],
        "Copied although outside the sandbox, so look at them before you send it": skeleton.outside_sandbox,
        "WARNING: the exercise needs these, but they quote a hint": skeleton.quoting_hints,
    }
    for title, names in lists.items():
        if names:
            yield f"\n{title}:"
            yield from (f"  {name}" for name in names)

"""Finds the submissions at a path: a saved result, a folder or an archive, or a folder or a download full of those."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

from recruiter.saved_json import parse_or_none, unwrap_result
from store.json_text import decode
from tutor.exercise.candidates import archives, uploads
from tutor.exercise.candidates.downloads import CSV_NAME, MAX_MEMBER_BYTES, SUBMISSION_NAME
from tutor.exercise.candidates.log import FORMAT
from tutor.exercise.errors import ExerciseError
from tutor.exercise.project.catalog import Catalog
from tutor.exercise.project.config import CONFIG_FILE
from tutor.exercise.project.folder import Project

_ARCHIVE_SUFFIXES = (".zip", ".tar", ".tgz", ".gz", ".bz2", ".xz", ".rar", ".7z")


class OtherExercise(ExerciseError):
    """A submission is for an exercise that is not being graded."""


@dataclass(frozen=True)
class LoadedSubmission:
    project: Project
    work: uploads.Work
    saved: dict[str, Any] = field(default_factory=dict)
    """What the server said of it, such as the candidate's label. It is empty for a folder or an archive."""


@dataclass(frozen=True)
class Inputs:
    loaders: dict[str, Callable[[], LoadedSubmission]]
    """Each submission's name, and a function that reads it. One that cannot be read does not stop the others."""
    is_batch: bool


def find_submissions(catalog: Catalog, path: Path) -> Inputs:
    if not path.exists():
        raise ExerciseError("not_found", f"There is nothing at {path}.")
    single = Inputs({path.name: partial(_load_path, catalog, path)}, is_batch=False)
    if _is_json(path):
        return single
    if path.is_dir() and _is_one_project(catalog, path):
        return single
    files = archives.open_path(path, MAX_MEMBER_BYTES)
    saved = sorted(name for name in files if PurePosixPath(name).name == SUBMISSION_NAME)
    is_download = any(PurePosixPath(name).name == CSV_NAME for name in files)
    if is_download and not saved:
        raise ExerciseError("not_found", f"Nobody in {path} has handed anything in yet.")
    if is_download or (saved and path.is_dir() and all("/" in name for name in saved)):
        loaders = {str(PurePosixPath(name).parent): partial(_load_saved, catalog, files[name]) for name in saved}
        return Inputs(dict(loaders), is_batch=True)
    if not path.is_dir():
        return single
    children = [child for child in sorted(path.iterdir()) if _may_be_a_submission(child)]
    if not children or (len(children) == 1 and children[0].is_dir()):
        return single
    return Inputs({child.name: partial(_load_path, catalog, child) for child in children}, is_batch=True)


def _is_json(path: Path) -> bool:
    return path.is_file() and path.suffix.lower() == ".json"


def _is_one_project(catalog: Catalog, folder: Path) -> bool:
    """Tells whether the folder holds one of the TODOs' files, at its path or at any ending of it."""
    projects, _ = catalog.load()
    sources = (PurePosixPath(file).parts for project in projects.values() for file in project.config.source_files)
    return any(folder.joinpath(*parts[start:]).exists() for parts in sources for start in range(len(parts)))


def _may_be_a_submission(path: Path) -> bool:
    if path.name.startswith(".") or path.name in archives.NEVER_WORK:
        return False
    if not _is_json(path):
        return path.is_dir() or path.suffix.lower() in _ARCHIVE_SUFFIXES
    # A log may have been saved in the same folder, and so may grades, whose file is empty while they are being made.
    text = decode(path.read_bytes())
    content = unwrap_result(parse_or_none(text))
    return bool(text) and not (isinstance(content, dict) and content.keys() & {"grades", "todos", "lines"})


def _load_path(catalog: Catalog, path: Path) -> LoadedSubmission:
    if _is_json(path):
        return _load_saved(catalog, path.read_bytes)
    upload = archives.open_path(path)
    project = _project_named(catalog, _exercise_in(upload) if len(catalog.projects) > 1 else None)
    return LoadedSubmission(project, uploads.read_work(project, upload))


def _load_saved(catalog: Catalog, read: Callable[[], bytes]) -> LoadedSubmission:
    saved = unwrap_result(parse_or_none(decode(read())))
    files = saved.get("files") if isinstance(saved, dict) else None
    if not isinstance(files, dict) or not all(isinstance(text, str) for text in files.values()):
        raise ExerciseError("invalid", "This is not a whole result of get_submission. Save it again, as it is.")
    if "truncated" in saved:
        raise ExerciseError("invalid", "This result was cut short. Download the work from the recruiter's page.")
    if isinstance(saved.get("format"), int) and saved["format"] > FORMAT:
        raise ExerciseError("invalid", "This work was saved by a newer gta7-city. Update this checkout.")
    project = _project_named(catalog, saved.get("exercise"))
    contents = ((path, text.encode(errors="replace")) for path, text in files.items())
    return LoadedSubmission(project, uploads.read_placed_files(project, contents), saved)


def _exercise_in(upload: archives.Upload) -> object:
    """Returns the `exo` in the config that came with the candidate's copy, if they sent it back."""
    for name, read in upload.items():
        if name.replace("\\", "/").endswith(CONFIG_FILE):
            config = parse_or_none(decode(read()))
            return config.get("exo") if isinstance(config, dict) else None
    return None


def _project_named(catalog: Catalog, exercise: object) -> Project:
    if not isinstance(exercise, str) and len(catalog.projects) > 1:
        raise ExerciseError("invalid", "Nothing in it says which exercise it is for. Give that exercise's own folder.")
    try:
        return catalog.choose(exercise if isinstance(exercise, str) else None)
    except ExerciseError as error:
        if error.code != "not_found" or catalog.load()[1]:
            raise
        raise OtherExercise("invalid", f"It is for the exercise {str(exercise)[:80]!r}, which was not given.") from None

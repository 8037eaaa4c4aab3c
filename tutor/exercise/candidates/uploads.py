"""Picks a candidate's work out of what they sent, which may be wrapped in any folders and full of other things."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from tutor.exercise.candidates.archives import NEVER_WORK, Upload, read_start
from tutor.exercise.errors import ExerciseError
from tutor.exercise.project.folder import Project
from tutor.exercise.project.sandbox import MAX_FILE_BYTES, decode_source, forward_slashes
from tutor.exercise.source.search import every_test_file

_MAX_FILES_READ = 2000
_MAX_BYTES_READ = 32 * 1024 * 1024


@dataclass
class Work:
    files: dict[str, str] = field(default_factory=dict)
    """The text of each file that may be handed in, by its path in the project."""
    left_out: dict[str, ExerciseError] = field(default_factory=dict)
    """Each other file that differs from the skeleton's or is new, and why it cannot be handed in."""


def read_work(project: Project, upload: Upload) -> Work:
    return read_placed_files(project, _read_upload(upload, place_files(project, upload)))


def read_placed_files(project: Project, files: Iterable[tuple[str, bytes]]) -> Work:
    """Takes each file's path in the project, with its content."""
    work = Work()
    for path, content in files:
        try:
            work.files[project.sandbox.admit_work(path)] = decode_source(content, path)
        except ExerciseError as refusal:
            if _is_worth_a_mention(project, path, content):
                work.left_out[path] = refusal
    return work


def place_files(project: Project, sent_paths: Iterable[str]) -> dict[str, str]:
    """Returns the path in the project of each file that is worth reading, by the path that it was sent under."""
    paths = {sent: unicodedata.normalize("NFC", forward_slashes(sent)).removeprefix("./") for sent in sent_paths}
    paths = {sent: path for sent, path in paths.items() if not _is_clutter(path)}
    sources = project.sandbox.files(*project.config.source_files) or project.config.source_files
    known = [*sources, *every_test_file(project)]
    strip, add = _find_root(paths.values(), sources, known)
    namesakes = Counter(PurePosixPath(file).name for file in set(known))
    by_name = {PurePosixPath(file).name: file for file in known if namesakes[PurePosixPath(file).name] == 1}

    places = {}
    for sent, path in paths.items():
        if path.startswith(strip):
            inner = path.removeprefix(strip)
            # Loose files that were picked from several folders each go back to their own.
            places[sent] = by_name.get(inner, add + inner) if add else inner
    places = {sent: path for sent, path in places.items() if _may_be_work(project, path)}
    if len(places) > _MAX_FILES_READ:
        raise ExerciseError("too_large", f"There are over {_MAX_FILES_READ:,} files. Leave out build output.")
    return places


def _read_upload(upload: Upload, places: Mapping[str, str]) -> Iterator[tuple[str, bytes]]:
    bytes_read = 0
    for sent, path in places.items():
        content = upload[sent]()
        bytes_read += len(content)
        if bytes_read > _MAX_BYTES_READ:
            raise ExerciseError("too_large", "There is too much here. Leave out dependencies and build output.")
        yield path, content


def _find_root(paths: Collection[str], sources: list[str], known: list[str]) -> tuple[str, str]:
    """Returns the folders to strip from the paths, and then those to add, so that the exercise's files line up."""
    scores: Counter[tuple[str, str]] = Counter()
    has_source = set()
    for path in paths:
        for file in known:
            shift = _shift_between(path, file)
            if shift:
                scores[shift] += 1
                if file in sources:
                    has_source.add(shift)
    # A copy with the whole path beats one that shares only a file's name, such as compiled output.
    shifts = [shift for shift in has_source if not shift[1]] or list(has_source)
    if not shifts:
        raise ExerciseError("invalid", f"None of the exercise's files is here. Expected: {', '.join(sources[:5])}.")
    best, *others = sorted(shifts, key=lambda shift: (len(shift[1]), -scores[shift], len(shift[0]), shift))
    for other in others:
        if scores[other] == scores[best] and other[1] == best[1] and not other[0].startswith(best[0]):
            raise ExerciseError("invalid", f"There are two copies, in {best[0]!r} and {other[0]!r}. Send only one.")
    return best


def _shift_between(path: str, file: str) -> tuple[str, str] | None:
    """Returns what each path has before the ending that they share, or None if their names differ."""
    sent, own = path.split("/"), file.split("/")
    if sent[-1] != own[-1]:
        return None
    while sent and own and sent[-1] == own[-1]:
        sent.pop()
        own.pop()
    return "".join(f"{part}/" for part in sent), "".join(f"{part}/" for part in own)


def _is_clutter(path: str) -> bool:
    parts = path.split("/")
    return bool(NEVER_WORK.intersection(parts)) or ".." in parts or parts[-1].startswith("._")


def _may_be_work(project: Project, path: str) -> bool:
    """Accepts what may be handed in, and the files near the top whose absence would have to be explained."""
    with suppress(ExerciseError):
        return bool(project.sandbox.admit_work(path))
    suffixes = {PurePosixPath(file).suffix for file in project.config.source_files}
    if PurePosixPath(path).suffix in suffixes:
        return path.count("/") <= 1 or path in project.skeleton.files
    return "/" not in path and path in project.skeleton.files


def _is_worth_a_mention(project: Project, path: str, content: bytes) -> bool:
    """A file that is just as it was handed out needs no explanation."""
    file = project.skeleton.files.get(path)
    return file is None or read_start(file, MAX_FILE_BYTES).replace(b"\r\n", b"\n") != content.replace(b"\r\n", b"\n")

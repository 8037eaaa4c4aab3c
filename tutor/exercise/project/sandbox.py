"""Decides which of a project's files the tools may read, and reads them.

A path is judged by where it really leads, before anyone looks whether it exists, so a refusal says nothing of what is
outside. The config is served without its hints, and the rest of `.tutor` is not served at all.
"""

import difflib
import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from store.json_text import decode
from tutor.exercise.errors import ExerciseError
from tutor.exercise.project.config import CONFIG_FILE, HIDDEN_FOLDER, TUTOR_FOLDER, Config
from tutor.exercise.project.spoilers import is_config_or_log, names_a_solution, quotes_hints

ALWAYS_DENIED = ("node_modules", "/.git/")
MAX_FILE_BYTES = 256 * 1024
_MAX_FILES_SCANNED = 5000
_MAX_PATH_LENGTH = 1000
_MIN_TYPO_SIMILARITY = 0.88
_NOT_SOURCE = re.compile(r"\..*|__pycache__|venv|site-packages")
_ENVIRONMENT_FILE = re.compile(r"\.env(?!.*\.(?:example|sample|template|dist)$)(?:\..*|rc)?")
# Control characters; a network path, which Windows would connect to; a stream such as `config.json::$DATA`.
_NOT_A_PATH = re.compile(r"[\x00-\x1f\ud800-\udfff]|^//|(?<!^[A-Za-z]):")
_BINARY = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")


class Sandbox:
    def __init__(self, root: Path, config: Config, *, confined: bool = False) -> None:
        """`root` has its links resolved. `confined` keeps everything inside it, whatever the config lists."""
        self._root = root
        self._config = config
        self._confined = confined
        rules = config.sandbox
        self.allowed_paths = config.named_files if rules.allowed_paths is None else rules.allowed_paths
        # Their links are not followed, or a listed README.md that leads to a secret would allow that secret.
        self._allowed = [self._absolute(path) for path in self.allowed_paths]
        self._denied = [_fold(pattern) for pattern in (*ALWAYS_DENIED, *rules.denied_patterns) if pattern.strip()]
        self._named = {self._absolute(path) for path in config.named_files}
        self._listed = {self._absolute(path) for path in (*config.todo_files, *(rules.allowed_paths or ()))}

    def admit(self, path: str) -> str:
        """Returns the path from the project's folder, if the tools may read there. The file need not exist."""
        _check_plain(path)
        absolute = self._absolute(path)
        real = self._real(path)
        if self._confined and not real.is_relative_to(self._root):
            raise _forbidden(
                path,
                "is outside the folder where this config was found",
                "If you trust the config, start gta7 with --project and that folder",
            )
        if not any(real.is_relative_to(allowed) for allowed in self._allowed):
            raise self._outside(path)
        if self.denies(real) or (absolute.is_relative_to(self._root) and self.denies(absolute)):
            raise _forbidden(path, "is off limits in this exercise", "Work from the source and its tests")
        if self.is_private(real) and not self.is_config(path):
            raise _forbidden(path, "is private", "Hints come from get_hint only, and the log is not served")
        return self._relative(real)

    def admit_work(self, path: str) -> str:
        """Returns the path from the project's folder, if a candidate may hand in a file there.

        Nothing is read, so a candidate may call a file of their own "solution". Where the config lists no allowed
        paths, they may also add files beside those of the TODOs.
        """
        _check_plain(path)
        absolute = self._absolute(path)
        allowed = self._allowed
        if self._config.sandbox.allowed_paths is None:
            allowed = [*allowed, *(self._absolute(file).parent for file in self._config.todo_files)]
        is_inside = self._root in absolute.parents and any(map(absolute.is_relative_to, allowed))
        if not is_inside:
            raise self._outside(path)
        if self.matches_denied_pattern(absolute) or self.is_private(absolute):
            raise _forbidden(path, "is off limits in this exercise", "Leave it out")
        return unicodedata.normalize("NFC", self._relative(absolute))

    def check_for_typo(self, path: str) -> None:
        """Raises `not_found` if a refused or missing path is a near miss, such as `price.ts` for `src/price.ts`."""
        _check_plain(path)
        absolute = self._absolute(path)
        if self.denies(absolute) or self.is_private(absolute):
            return
        known = self.files(*self.allowed_paths)
        asked = _fold(path.strip()).removeprefix("./")
        # The path may lack its folders, or begin with those of the candidate's own machine.
        meant = [file for file in known if f"/{_fold(file)}".endswith(f"/{asked}") or asked.endswith(f"/{_fold(file)}")]
        meant = meant or difflib.get_close_matches(asked, known, n=1, cutoff=_MIN_TYPO_SIMILARITY)
        if meant and path not in meant:
            raise ExerciseError("not_found", f"There is no {path[:200]!r}. Did you mean {' or '.join(meant[:3])}?")

    def read(self, path: str) -> str:
        real = self._real(self.admit(path))
        if self.is_config(path):
            return self._config.without_hints()
        text = decode_source(_read_bytes(real, path), path)
        if self.holds_hints(real, text):
            raise _forbidden(path, "holds hints", "Hints come from get_hint only")
        return text

    def permits(self, path: str) -> bool:
        try:
            self.admit(path)
        except ExerciseError:
            return False
        return True

    def files(self, *paths: str) -> list[str]:
        """Returns the permitted files at or under `paths`."""
        starts = [self._real(path) for path in paths if self.permits(path)]
        found = islice((file for start in starts for file in self._walk(start)), _MAX_FILES_SCANNED)
        return list(dict.fromkeys(found))

    def texts(self, files: list[str]) -> Iterator[tuple[str, str]]:
        """Yields each file with its text, and passes over those that may not or cannot be read."""
        for file in files:
            with suppress(ExerciseError):
                yield file, self.read(file)

    def denies(self, path: Path) -> bool:
        return self.matches_denied_pattern(path) or self.is_solution(path)

    def matches_denied_pattern(self, path: Path) -> bool:
        ending = "/" if os.path.isdir(path) else ""  # noqa: PTH112 (never raises)
        name = _fold(f"/{self._relative(path)}{ending}")
        return any(pattern in name for pattern in self._denied)

    def is_solution(self, path: Path) -> bool:
        """Tells whether the path is named like a solution, in a part of it that the config does not list."""
        if not names_a_solution(self._relative(path)):
            return False
        if any(listed.is_relative_to(path) for listed in self._listed):
            return False
        below_listed = [path.relative_to(listed) for listed in self._listed if path.is_relative_to(listed)]
        return all(names_a_solution(rest.as_posix()) for rest in below_listed)

    def is_private(self, real: Path) -> bool:
        """Tells whether the file belongs to the tutor (of this exercise or of a neighbour), or holds secrets."""
        parts = [part.rstrip(". ") for part in _fold(self._relative(real)).split("/")]
        if _ENVIRONMENT_FILE.fullmatch(parts[-1]) or real.is_relative_to(self._real(HIDDEN_FOLDER)):
            return True
        in_tutor_folder = TUTOR_FOLDER in parts or real.is_relative_to(self._real(TUTOR_FOLDER))
        return in_tutor_folder and real != self._absolute(self._config.api_contract_path)

    def holds_hints(self, real: Path, text: str) -> bool:
        """Tells whether a file gives hints away. One that the config names may quote a hint that a candidate pasted."""
        return is_config_or_log(text) or (real not in self._named and quotes_hints(text, self._config.hint_texts))

    def is_config(self, path: str) -> bool:
        return self._real(path) == self._real(CONFIG_FILE)

    def _outside(self, path: str) -> ExerciseError:
        present = [allowed for allowed in dict.fromkeys(self.allowed_paths) if os.path.lexists(self._absolute(allowed))]
        advice = f"Give a path from the project's folder, within: {', '.join(present)}"
        return _forbidden(path, "is outside the exercise's sandbox", advice)

    def _walk(self, start: Path) -> Iterator[str]:
        if os.path.isfile(start):  # noqa: PTH113 (never raises)
            yield self._relative(start)
        for folder, folders, files in os.walk(start):
            folders[:] = sorted(
                name for name in folders if not _NOT_SOURCE.fullmatch(name) and not self.denies(Path(folder, name))
            )
            for name in sorted(files):
                with suppress(ExerciseError):
                    yield self.admit(self._relative(Path(folder, name)))

    def _absolute(self, path: str) -> Path:
        """Returns the absolute path as it is spelled, without following links."""
        return Path(os.path.normpath(self._root / forward_slashes(path)))

    def _real(self, path: str) -> Path:
        return Path(os.path.realpath(self._absolute(path)))

    def _relative(self, path: Path) -> str:
        same_drive = path.anchor == self._root.anchor
        return forward_slashes(os.path.relpath(path, self._root) if same_drive else str(path))


def decode_source(content: bytes, path: str) -> str:
    """Returns the text of a source file with plain line ends, and refuses a file that is binary or too large."""
    if len(content) > MAX_FILE_BYTES:
        limit = MAX_FILE_BYTES // 1024
        raise ExerciseError("too_large", f"{path[:200]!r} is too large: the limit is {limit} KB. Pick a source file.")
    text = decode(content)
    # Bytes that merely begin like UTF-16 decode to ideographs, with none of the spaces that any source has.
    is_false_utf_16 = b"\0" in content and len(text) > 16 and not re.search(r"[ \n]", text)
    if _BINARY.search(text) or is_false_utf_16:
        raise ExerciseError("invalid", f"{path[:200]!r} is a binary file. Pick a source file.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def forward_slashes(path: str) -> str:
    return path.replace("\\", "/")


def _check_plain(path: str) -> None:
    if not path.strip() or len(path) > _MAX_PATH_LENGTH or _NOT_A_PATH.search(forward_slashes(path)):
        raise _forbidden(path, "is not a plain path", "Give a path from the project's folder")


def _read_bytes(file: Path, asked: str) -> bytes:
    try:
        if not file.is_file():
            raise ExerciseError("not_found", f"{asked[:200]!r} is not a file. list_todos names the files to work on.")
        with file.open("rb") as stream:
            return stream.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise ExerciseError("invalid", f"{asked[:200]!r} cannot be read ({error.strerror}).") from None


def _forbidden(path: str, cause: str, advice: str) -> ExerciseError:
    return ExerciseError("forbidden", f"{path[:200]!r} {cause}. {advice}.")


def _fold(path: str) -> str:
    return unicodedata.normalize("NFC", forward_slashes(path)).casefold()

"""Recognises what would give an exercise away: a solution by its path, and hints by their text.

The text is needed for the copies that no rule about paths can foresee, such as `src/config.bak` or `notes.txt`.
"""

import json
import re
from collections.abc import Iterable
from pathlib import Path

from tutor.exercise.normalize import split_words

WITHHELD = "[hint withheld]"
_SOLUTION_WORDS = tuple(Path(__file__).with_name("solution_words.txt").read_text(encoding="utf-8").split())
# The shape of a config or of a log. It catches an older copy too, whose hints were worded otherwise.
_CONFIG_OR_LOG = re.compile(r'"hints\\?"\s*:\s*\{\s*\\?"[123]\\?"\s*:|"hint_excerpt\\?"\s*:|"session_start",\s*"exo"')
# A shorter hint, such as the name of a library, turns up in honest code.
_MIN_HINT_LENGTH = 12
_MIN_QUOTED_LENGTH = 30


def names_a_solution(path: str) -> bool:
    """Tells whether a path has a word such as "solution". `SlugSolution.java` has, and `resolution.js` has not."""
    return any(word.startswith(_SOLUTION_WORDS) for word in split_words(path))


def is_config_or_log(text: str) -> bool:
    return bool(_CONFIG_OR_LOG.search(text))


def quotes_hints(text: str, hints: Iterable[str]) -> bool:
    text = " ".join(text.split())
    quoted = (hint for hint in set(hints) if any(" ".join(form.split()) in text for form in _spellings(hint)))
    return sum(map(len, quoted)) >= _MIN_QUOTED_LENGTH


def withhold_hints(text: str, hints: Iterable[str]) -> str:
    for hint in hints:
        for spelling in _spellings(hint):
            text = text.replace(spelling, WITHHELD)
    return text


def _spellings(hint: str) -> set[str]:
    """Returns a hint as it is written in text and in JSON."""
    if len(hint.strip()) < _MIN_HINT_LENGTH:
        return set()
    return {hint, json.dumps(hint)[1:-1], json.dumps(hint, ensure_ascii=False)[1:-1]}

"""Recognises hints by content, for the copies that no rule about paths can foresee: `src/config.bak`, `notes.txt`."""

import json
import re
from collections.abc import Iterable

WITHHELD = "[hint withheld]"
# The shape of a config or of a log. It catches an older copy too, whose hints were worded otherwise.
_SHAPE = re.compile(r'"hints\\?"\s*:\s*\{\s*\\?"[123]\\?"\s*:|"hint_excerpt\\?"\s*:|"session_start",\s*"exo"')
# A shorter hint, such as the name of a library, turns up in honest code.
_SHORTEST_HINT = 12
_TOO_MUCH_QUOTED = 30


def is_config_or_log(text: str) -> bool:
    return bool(_SHAPE.search(text))


def quotes_hints(text: str, hints: Iterable[str]) -> bool:
    text = " ".join(text.split())
    quoted = (hint for hint in set(hints) if any(" ".join(form.split()) in text for form in _spellings(hint)))
    return sum(map(len, quoted)) >= _TOO_MUCH_QUOTED


def withhold_hints(text: str, hints: Iterable[str]) -> str:
    for hint in hints:
        for spelling in _spellings(hint):
            text = text.replace(spelling, WITHHELD)
    return text


def _spellings(hint: str) -> set[str]:
    if len(hint.strip()) < _SHORTEST_HINT:
        return set()
    return {hint, json.dumps(hint)[1:-1], json.dumps(hint, ensure_ascii=False)[1:-1]}

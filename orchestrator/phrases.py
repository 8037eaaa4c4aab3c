"""What the city says, in each language of `phrases.toml`."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from lexicon.sentences.request import Language


def say(language: Language, phrase: str, **values: object) -> str:
    """Returns a phrase in a language, with the values in its blanks."""
    return _phrases()[language][phrase].format(**values)


@dataclass(frozen=True, slots=True)
class Skip:
    """Why an entity that matched is not called, or not wholly."""

    phrase: str
    detail: object = None

    def said(self, language: Language) -> str:
        return say(language, f"skip_{self.phrase}", detail=self.detail)


@cache
def _phrases() -> dict[str, dict[str, str]]:
    return tomllib.loads(files("orchestrator").joinpath("phrases.toml").read_text(encoding="utf-8"))

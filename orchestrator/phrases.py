"""Holds what the city says, in each language of `phrases.toml`."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from lexicon.sentences.request import Language


def say(language: Language, phrase: str, **values: object) -> str:
    """Returns a phrase in a language, with the values in its blanks."""
    return load_phrases("orchestrator")[language][phrase].format(**values)


@dataclass(frozen=True, slots=True)
class Skip:
    """Why an entity that matched is not called, or not wholly."""

    phrase: str
    detail: object = None

    def said(self, language: Language) -> str:
        return say(language, f"skip_{self.phrase}", detail=self.detail)


@cache
def load_phrases(package: str) -> dict[str, dict[str, str]]:
    """Returns the phrases of a package's `phrases.toml`, by language and name."""
    return tomllib.loads(files(package).joinpath("phrases.toml").read_text(encoding="utf-8"))

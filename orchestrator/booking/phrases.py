"""What the city says of a booking, in each language of `phrases.toml`."""

import tomllib
from functools import cache
from importlib.resources import files

from lexicon.sentences.request import Language


def say(language: Language, phrase: str, **values: object) -> str:
    return _phrases()[language][phrase].format(**values)


@cache
def _phrases() -> dict[str, dict[str, str]]:
    return tomllib.loads(files("orchestrator.booking").joinpath("phrases.toml").read_text(encoding="utf-8"))

"""Words what the city says of a booking, in each language of `phrases.toml`."""

from lexicon.sentences.request import Language
from orchestrator.phrases import load_phrases


def say(language: Language, phrase: str, **values: object) -> str:
    return load_phrases("orchestrator.booking")[language][phrase].format(**values)

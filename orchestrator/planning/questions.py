"""Words a need's question, its options and the reason for asking again, in the languages of `questions.toml`."""

import tomllib
from functools import cache
from importlib.resources import files

from lexicon.sentences.request import Language
from lexicon.tools.arguments import Binding, Parameter
from lexicon.tools.arguments.wording import first_sentence
from lexicon.vocabulary.topics import translate
from lexicon.words.normalize import name_parts

_MAX_QUOTE_LENGTH = 80


def question_for(key: str, parameter: Parameter, language: Language) -> str:
    """Returns the key's own question, or else one made from the words of the key."""
    texts = _texts()[language]
    if key == "area" and parameter.is_town:
        key = "town"
    if key in texts["questions"]:
        return texts["questions"][key]
    *thing, last = name_parts(key) or [key]
    if thing and last in ("type", "name"):
        return texts["forms"][last].format(thing=translate(" ".join(thing), language) or " ".join(thing))
    words = " ".join([*thing, last])
    form = texts["forms"]["flag" if parameter.concept == "flag" else "other"]
    question = form.format(thing=translate(words, language) or words)
    description = _quotable(first_sentence(parameter.description))
    adds_something = not set(name_parts(description)) <= {*thing, last}
    return f"{question} ({description})" if adds_something else question


def label_of(value: object, language: Language) -> str:
    """Returns an option as a person would write it: `entire_home` is "Entire home"."""
    if isinstance(value, bool):
        return _texts()[language]["forms"]["yes" if value else "no"]
    text = str(value).replace("_", " ")
    text = translate(text, language) or text
    return text[:1].upper() + text[1:]


def reason_for(binding: Binding, entity_name: str, language: Language) -> str:
    """Says why the value that was given is not sent. It never repeats the value, which may be personal."""
    reasons = _texts()[language]["reasons"]
    fault = binding.fault if binding.fault in reasons else "other"
    limit = next(iter(binding.parameter.said(fault)), "")
    return reasons[fault].format(entity=_quotable(entity_name), limit=_quotable(str(limit)))


def _quotable(text: str) -> str:
    """Returns an entity's words as one short line."""
    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    return " ".join(printable.split())[:_MAX_QUOTE_LENGTH]


@cache
def _texts() -> dict[str, dict[str, dict[str, str]]]:
    return tomllib.loads(files("orchestrator.planning").joinpath("questions.toml").read_text(encoding="utf-8"))

"""Tells a meal from the rest of a menu, and at what hour a meal is taken."""

import datetime as dt
from collections.abc import Sequence
from functools import cache, lru_cache

from lexicon.words.normalize import content_words, keys, singular
from lexicon.words.phrase_matcher import PhraseBook
from lexicon.words.wordlists import read_lists, spellings


def is_meal(words: Sequence[str]) -> bool | None:
    """Tells from its keys whether a dish can be a whole meal. The first listed word decides; without one, None."""
    return _first_course(tuple(filter(_courses().words.__contains__, words)))


@lru_cache(maxsize=4096)
def _first_course(listed_words: tuple[str, ...]) -> bool | None:
    return next((meanings[0] for _, _, meanings in _courses().scan(listed_words)), None)


def meal_time(words: Sequence[str]) -> dt.time | None:
    """Returns the usual start of the meal that a request's folded words name."""
    said = set(map(singular, words))
    for hour, *names in read_lists("courses")["meal hours"]:
        if any(said.issuperset(content_words(name)) for name in names):
            return dt.time(int(hour))
    return None


@cache
def _courses() -> PhraseBook[bool]:
    courses = PhraseBook[bool]()
    for name, heading, is_whole_meal in (
        ("courses", "meals", True),
        ("courses", "not meals", False),
        ("tags/dessert", "general", False),
        ("tags/dessert", "specific", False),
    ):
        for spelling in spellings(name, heading):
            courses.add(keys(spelling), is_whole_meal)
    return courses

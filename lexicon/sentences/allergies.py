"""Reads what somebody in the party is allergic or intolerant to. In doubt, a food is taken for an allergen."""

from collections.abc import Iterator

from lexicon.sentences.sentence import Mark, Match, Sentence
from lexicon.vocabulary.allergens import allergens_named, food_end

_Span = tuple[int, int]


def read_allergens(sentence: Sentence) -> tuple[str, ...]:
    """Returns the allergens as they were spelled, and claims them, so that nobody searches for one."""
    found: list[str] = []
    for cue in sentence.marks("condition"):
        found.append(cue.value)
        sentence.claim(cue.start, cue.end)
    cues = {cue.start: cue for name in ("allergy", "cannot_eat", "allergic_to") for cue in sentence.marks(name)}
    anywhere = _anywhere(sentence)  # One pass serves all the cues.
    for cue in cues.values():
        spans = _foods_of(sentence, cue)
        if not spans and not found and cue.name != "cannot_eat":  # "Camarão me dá alergia"
            spans = list(anywhere)
        if not sentence.before(cue.start, "not", over="wanting"):
            found += [sentence.spelling(*span) for span in spans]
        for start, end in [*spans, (cue.start, cue.end)] if spans else ():
            sentence.claim(start, end)
    return tuple(dict.fromkeys(found))


def _foods_of(sentence: Sentence, cue: Mark) -> list[_Span]:
    """Returns the foods that are listed beside a cue, on either side where it allows that."""
    after = list(_after(sentence, cue, listed_only=cue.name != "allergic_to"))
    return [*_before(sentence, cue), *after] if cue.name == "allergy" else after


def _after(sentence: Sentence, cue: Mark, *, listed_only: bool) -> Iterator[_Span]:
    """Yields the list after a cue: "allergic to eggs, kiwi and tree nuts"."""
    at, is_first = cue.end, not listed_only
    while True:
        filler = sentence.match(at, "about? determiner?")
        start = filler.end if filler and food_end(sentence.keys, at) is None else at
        end = food_end(sentence.keys, start) or _unlisted_end(sentence, start, is_first=is_first)
        if end is None:
            return
        yield start, end
        joiner = sentence.match(end, "comma? and|or?")
        if joiner is None:
            return
        at, is_first = joiner.end, False


def _unlisted_end(sentence: Sentence, start: int, *, is_first: bool) -> int | None:
    """Any word may open the list. A later entry must stand alone between its separators, or before a listed food."""
    word = sentence.at(start, "known", "content")
    if word is None:
        return None
    entry = _lone_entry(sentence, start)
    if entry and (is_first or sentence.before(start, "comma", "and", "or", over="determiner")):
        return entry.end
    joiner = sentence.match(word.end, "comma? and|or?")
    goes_on = joiner and (food_end(sentence.keys, joiner.end) or _lone_entry(sentence, joiner.end))
    return word.end if is_first or goes_on else None


def _lone_entry(sentence: Sentence, start: int) -> Match | None:
    """Returns a word, or two joined by "of", that a comma or the end follows. A day or a proper name is no food."""
    if sentence.is_titled(start) or sentence.at(start, "weekday", "weekend", "named_day", "month"):
        return None
    entry = sentence.match(start, "known|content of known|content") or sentence.match(start, "known|content")
    is_alone = entry and (entry.end == len(sentence) or sentence.at(entry.end, "stop", "comma"))
    return entry if is_alone else None


def _before(sentence: Sentence, cue: Mark) -> Iterator[_Span]:
    """Yields the list before a cue, last first: "nut and egg allergies"."""
    end = cue.start - bool(sentence.before(cue.start, "dash"))
    joiners: tuple[str, ...] = ("and", "or")
    while True:
        starts = range(max(end - 3, 0), end)
        start = next((at for at in starts if food_end(sentence.keys, at) == end), None)
        if start is None:
            return
        yield start, end
        joiner = sentence.before(start, *joiners)
        if joiner is None:
            return
        end, joiners = joiner.start, ("and", "or", "comma")


def _anywhere(sentence: Sentence) -> Iterator[_Span]:
    for start in range(len(sentence)):
        end = food_end(sentence.keys, start)
        if end and not sentence.claimed[start] and allergens_named(sentence.keys[start:end]):
            yield start, end

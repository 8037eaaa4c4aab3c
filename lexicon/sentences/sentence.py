"""Holds a sentence under reading: its tokens, what each may be, and which are already spoken for.

A mark says that some tokens may be a "month", a "ceiling" or an "hour": cues come from `data/cues/`, and numbers are
marked by their size. Readers look for patterns of marks and claim what they use, so one number fills one slot.

A pattern is a row of mark names: `a|b` is either, `a?` may be missing, and `!a` must not come next. Nothing repeats,
so a search takes time linear in the sentence.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from lexicon.words.normalize import is_content, singular
from lexicon.words.phrase_matcher import PhraseBook
from lexicon.words.tokens import Token, token_words, tokenize
from lexicon.words.wordlists import read_lists

_CUE_FILES = ("grammar", "when", "party", "budget", "area", "subject", "details", "preferences")
_CLOCK = re.compile(r"([01]?[0-9]|2[0-4])[:.][0-5][0-9](:[0-5][0-9]([.,][0-9]+)?)?")
_NUMERIC_DATE = re.compile(r"[0-9]{1,4}([/.-])[0-9]{1,2}\1[0-9]{1,4}|[0-9]{1,2}/[0-9]{1,2}")
_WHOLE_NUMBERS = (
    ("count", 1, 999), ("hundreds", 100, 999), ("day", 1, 31), ("hour", 0, 24), ("minute", 0, 59), ("year", 1900, 2199),
)  # fmt: skip


class Mark(NamedTuple):
    name: str
    start: int
    end: int
    value: str


class Match(NamedTuple):
    start: int
    end: int
    marks: tuple[Mark, ...]

    def get(self, *names: str) -> Mark | None:
        return next((mark for mark in self.marks if mark.name in names), None)

    def text(self, *names: str) -> str:
        """Returns the value of the first mark with one of these names; empty without one."""
        mark = self.get(*names)
        return mark.value if mark else ""

    def whole(self, *names: str) -> int:
        return int(float(self.text(*names) or 0))


class _Step(NamedTuple):
    names: tuple[str, ...]
    required: bool
    forbidden: bool


class Sentence:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = tokenize(text)
        self.keys = [singular(token.word) for token in self.tokens]
        self.claimed = [False] * len(self.tokens)
        self._telling = [token.number is None and token.is_word and is_content(token.word) for token in self.tokens]
        # Of the marks with one name, only the longest that starts or ends at a place is kept there.
        self._starting: list[dict[str, Mark]] = [{} for _ in self.tokens]
        self._ending: defaultdict[int, dict[str, Mark]] = defaultdict(dict)
        self._starts: defaultdict[str, set[int]] = defaultdict(set)
        self._mark_tokens()

    def __len__(self) -> int:
        return len(self.tokens)

    def spelling(self, start: int, end: int) -> str:
        return " ".join(self.text[self.tokens[start].start : self.tokens[end - 1].end].split())

    def span_of(self, first_letter: int, last_letter: int) -> tuple[int, int]:
        """Returns the tokens that start in this stretch of the text."""
        start, end = (bisect_left(self.tokens, at, key=lambda token: token.start) for at in (first_letter, last_letter))
        return start, end

    def add(self, mark: Mark) -> None:
        name, start, end, _ = mark
        self._starting[start][name] = mark
        self._ending[end].setdefault(name, mark)
        self._starts[name].add(start)

    def claim(self, start: int, end: int) -> None:
        self.claimed[start:end] = [True] * (end - start)

    def claimed_tokens(self) -> set[int]:
        return {at for at, is_claimed in enumerate(self.claimed) if is_claimed}

    def marks(self, name: str) -> list[Mark]:
        """Claimed or not."""
        return [self._starting[start][name] for start in sorted(self._starts.get(name, ()))]

    def at(self, start: int, *names: str) -> Mark | None:
        """Returns the unclaimed mark that starts here."""
        here = self._starting[start] if 0 <= start < len(self._starting) else {}
        for name in names:
            if name in here and True not in self.claimed[start : here[name].end]:
                return here[name]
        return None

    def before(self, end: int, *names: str, over: str = "") -> Mark | None:
        """Returns the mark that ends here, claimed or not, or that ends where up to three marks named `over` begin."""
        for _ in range(4):
            here = self._ending[end]
            for name in names:
                if name in here:
                    return here[name]
            if over not in here:
                break
            end = here[over].start
        return None

    def holds(self, start: int, end: int, *names: str) -> bool:
        """Tells whether such a mark, claimed or not, ends inside this stretch."""
        return any(name in self._ending[at + 1] for name in names if name in self._starts for at in range(start, end))

    def lately(self, end: int, name: str, reach: int) -> Mark | None:
        """Returns the nearest mark that ends at most `reach` tokens before here, with no punctuation between."""
        for at in range(end, max(end - reach, 0) - 1, -1):
            mark = self.before(at, name)
            if mark:
                return mark
            if self.before(at, "comma", "stop"):
                break
        return None

    def is_content(self, at: int) -> bool:
        """Tells whether there is an unclaimed word here that says something."""
        return 0 <= at < len(self.tokens) and self._telling[at] and not self.claimed[at]

    def is_titled(self, at: int) -> bool:
        """Tells whether the word here has a capital that the start of a sentence does not explain."""
        return at > 0 and self.is_content(at) and self.tokens[at].text.istitle() and not self.before(at, "stop")

    def is_hyphenated(self, at: int) -> bool:
        """Returns whether the word here is joined to the one before it by a hyphen, as in "Embu-guaçu"."""
        if not 0 < at < len(self.tokens) or self.tokens[at].text[0].isupper():
            return False
        return self.text[self.tokens[at - 1].end : self.tokens[at].start] == "-" and not self.claimed[at]

    def is_plural(self, at: int) -> bool:
        return self.tokens[at].word.endswith("s") and self.tokens[at].word != self.keys[at]

    def counts_things(self, at: int) -> bool:
        """Tells whether the number here belongs to the noun after it, as in "2 pizzas", "um show" or "one of them"."""
        if self.tokens[at].number != 1:
            return self.is_content(at + 1) and self.is_plural(at + 1)
        if not self.tokens[at].is_word:
            return self.is_content(at + 1) and not self.at(at + 1, "after_number")
        return at + 1 < len(self) and not (self.claimed[at + 1] or self.at(at + 1, "after_number", "comma", "stop"))

    def match(self, start: int, pattern: str) -> Match | None:
        marks = self._follow(start, _steps(pattern))
        return Match(start, marks[-1].end, marks) if marks else None

    def find(self, pattern: str) -> Iterator[Match]:
        """Matches from left to right; the first step must be required. What is claimed meanwhile is skipped."""
        steps = _steps(pattern)
        present = self._starts.keys()
        for step in steps:
            if step.required and present.isdisjoint(step.names):
                return
        for start in sorted({start for name in steps[0].names for start in self._starts.get(name, ())}):
            match = self.match(start, pattern)
            if match:
                yield match

    def _follow(self, at: int, steps: tuple[_Step, ...]) -> tuple[Mark, ...] | None:
        if not steps:
            return ()
        step = steps[0]
        mark = self.at(at, *step.names)
        if step.forbidden:
            return None if mark else self._follow(at, steps[1:])
        rest = self._follow(mark.end, steps[1:]) if mark else None
        if mark and rest is not None:
            return (mark, *rest)
        return None if step.required else self._follow(at, steps[1:])

    def _mark_tokens(self) -> None:
        """Nothing is marked inside a set phrase: "café da manhã" holds no time, and "one way" no number."""
        cues, resume = _cues(), 0
        for start, token in enumerate(self.tokens):
            if start < resume:
                continue
            found = cues.starting_at(self.keys, start)
            marks = [Mark(name, start, end, value) for end, meanings in found for name, value in meanings]
            set_phrases = [mark for mark in marks if mark.name == "set_phrase"]
            if set_phrases:
                resume = set_phrases[-1].end
                marks = [mark for mark in marks if mark.end >= resume]
            elif token.number is not None or token.word[:1].isdigit():
                marks += [Mark(name, start, start + 1, value) for name, value in _numeric_marks(token)]
            elif token.word == "\n":
                marks.append(Mark("comma", start, start + 1, ""))
            for mark in marks:
                self.add(mark)


def _numeric_marks(token: Token) -> Iterator[tuple[str, str]]:
    if _CLOCK.fullmatch(token.word):
        yield "dotted_clock" if token.number is not None else "clock", token.word.replace(".", ":")
    if token.number is None:
        if _NUMERIC_DATE.fullmatch(token.word):
            yield "numeric_date", token.word
    elif token.is_ordinal:
        if 1 <= token.number <= 31:
            yield "nth", str(token.number)
    else:
        yield "number", str(token.number)
        if token.is_word or token.word.isdigit():
            yield from ((name, str(token.number)) for name, low, high in _WHOLE_NUMBERS if low <= token.number <= high)


@cache
def _steps(pattern: str) -> tuple[_Step, ...]:
    return tuple(
        _Step(tuple(step.strip("!?").split("|")), step == step.strip("!?"), "!" in step) for step in pattern.split()
    )


@cache
def _cues() -> PhraseBook[tuple[str, str]]:
    """In an entry with several spellings, the first is the value of the rest."""
    cues = PhraseBook[tuple[str, str]]()
    cues.add((",",), ("comma", ""))
    for file in _CUE_FILES:
        for name, entries in read_lists(f"cues/{file}").items():
            for first, *rest in entries:
                for spelling in rest or [first]:
                    cues.add(tuple(map(singular, token_words(spelling))), (name, first if rest else ""))
    return cues

"""Cuts a sentence where one thing asked for may end and the next begin."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from lexicon.sentences.mentions import Mention
from lexicon.sentences.sentence import Mark, Sentence

# When several stand together (", e depois"), the earliest in this row says how the clauses relate.
_JOINERS = ("earlier", "then", "after", "before", "or", "and", "but", "stop", "comma")
SEQUENCE = ("earlier", "then", "after", "before")
_PAUSES = ("stop", "but", "and", "comma", "colon")


@dataclass(slots=True)
class Clause:
    start: int
    end: int
    joiner: str
    is_fronted: bool
    """Whether it opens a thought ("antes do show, ...") rather than closes one ("... antes do show")."""
    mentions: list[Mention] = field(default_factory=list)


class Span(Protocol):
    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


def tokens_of(spans: Iterable[Span]) -> list[int]:
    """Returns the positions of the tokens in some clauses or mentions."""
    return [at for span in spans for at in range(span.start, span.end)]


def split_clauses(sentence: Sentence, mentions: Sequence[Mention]) -> list[Clause]:
    """Cuts at each joiner, but not at one inside a mention ("bed and breakfast"). The mentions are in order."""
    clauses = [Clause(0, 0, "stop", is_fronted=True)]
    starting: dict[int, list[Mention]] = {}
    for mention in mentions:
        starting.setdefault(mention.start, []).append(mention)
    at = 0
    while at < len(sentence):
        clause = clauses[-1]
        joiner = _joiner(sentence, at)
        if at in starting:
            clause.mentions += starting[at]
            at = clause.end = max(mention.end for mention in starting[at])
        elif joiner:
            at = joiner.end
            if clause.end > clause.start:
                clauses.append(Clause(at, at, joiner.name, is_fronted=False))
            else:
                clauses[-1] = Clause(at, at, min(clause.joiner, joiner.name, key=_JOINERS.index), is_fronted=True)
        else:
            at = clause.end = at + 1
    return [clause for clause in clauses if clause.end > clause.start]


def preamble_end(sentence: Sentence) -> int:
    """Returns where the first clause that asks for something starts. Small talk or a reason may stand before it."""
    first_ask = min((mark.start for name in ("ask", "requesting") for mark in sentence.marks(name)), default=0)
    return next((at for at in range(first_ask, 0, -1) if sentence.before(at, *_PAUSES)), 0)


def _joiner(sentence: Sentence, at: int) -> Mark | None:
    if not sentence.at(at, *_JOINERS) or sentence.tokens[at].text.lower() == "é":
        return None
    marks = filter(None, (sentence.at(at, name) for name in _JOINERS))
    return max(marks, key=lambda mark: mark.end)

"""Reads a name of a parameter or a fact as topics: `film_genre` is the kind (aspect) of a movie (thing)."""

from dataclasses import dataclass
from functools import lru_cache

from lexicon.tools.arguments.wording import read_name
from lexicon.vocabulary.topics import Topics, group, terms_in

_ASPECTS = ("id", "count", "kind", "name")
"""In order of precedence: `category_name` takes a kind, and `category_id` an id."""


@dataclass(frozen=True, slots=True)
class Label:
    aspect: str | None = None
    """Whether it takes its subject's "id", "count", "kind" or "name"."""
    name_terms: tuple[Topics, ...] = ()
    description_terms: tuple[Topics, ...] = ()
    named: Topics = frozenset()
    """The topics of its name."""
    topics: Topics = frozenset()
    """The topics of its name and of the first sentence of its description."""
    bound: str | None = None
    """It is "min" or "max" if the name says that the value is only a limit."""

    @property
    def things(self) -> Topics:
        return self.topics & group("things")

    @property
    def own_terms(self) -> tuple[Topics, ...]:
        """Returns the terms of its name that say more than which thing it belongs to."""
        return tuple(term for term in self.name_terms if not term <= group("things"))


@lru_cache(maxsize=4096)
def read_label(name: str, description: str = "") -> Label:
    words = read_name(name).words
    bound = next((bound for bound in ("min", "max") for word in words if bound in word.marks), None)
    unbounded = " ".join(word.text for word in words if word.marks.isdisjoint(("min", "max")) or word.noun)
    in_name, in_description = terms_in(unbounded), terms_in(description)
    aspect = _aspect(in_name) or _aspect(in_description[:3])
    name_terms, description_terms = _without_aspects(in_name), _without_aspects(in_description)
    named = frozenset[str]().union(*name_terms)
    return Label(aspect, name_terms, description_terms, named, named.union(*description_terms), bound)


def _aspect(terms: tuple[Topics, ...]) -> str | None:
    topics = frozenset[str]().union(*terms)
    return next((aspect for aspect in _ASPECTS if aspect in topics), None)


def _without_aspects(terms: tuple[Topics, ...]) -> tuple[Topics, ...]:
    remaining = (term - group("aspects") for term in terms)
    return tuple(term for term in remaining if term)

"""Finds the kinds that a sentence names: a genre, a cuisine, a specialty."""

import re
from collections.abc import Collection, Iterator, Sequence

from lexicon.sentences.mentions import Mention
from lexicon.sentences.request import Detail
from lexicon.sentences.sentence import Sentence
from lexicon.vocabulary.topics import Term, is_listed, kind_of, topics_in
from lexicon.vocabulary.vocabulary import Kind

_POSTCODE = re.compile(r"\b([0-9]{5}-[0-9]{3})\b|\b(?:near|zip|zip code|cep) ([0-9]{5}|[0-9]{8})\b(?!-)", re.IGNORECASE)
_ROLES_OF_TAGS = {
    "food": ("cuisine", "food"),
    "music": ("music", "song"),
    "movie": ("movie",),
    "fitness": ("lesson", "sport", "subject"),
    "beauty": ("service", "salon"),
    "services": ("service", "professional", "specialty"),
}


def read_kinds(
    sentence: Sentence, terms: Sequence[Term], mentions: Sequence[Mention], names: Sequence[Detail]
) -> list[Detail]:
    """Returns the kinds among the wanted terms, surest first. The rock in "Kid Rock" is none."""
    in_names = {word for name in names if len(name.words) > 1 for word in name.words}
    free = [term for term in terms if not (sentence.is_titled(term.start) and _word(sentence, term) in in_names)]
    listed = list(_listed_kinds(sentence, free))
    unlisted = [*_vocabulary_kinds(sentence, free, mentions), *_kinds_by_their_noun(sentence, free)]
    return [*listed, *unlisted, *_countries(sentence), *_postcodes(sentence)]


def _countries(sentence: Sentence) -> Iterator[Detail]:
    """Yields the places that are countries. Like any place, they are not among the terms."""
    for place in sentence.marks("place"):
        for topic in sorted(topics_in(sentence.spelling(place.start, place.end))):
            kind = kind_of(topic)
            if kind and "country" in kind.parents:
                yield _detail(sentence, place.start, place.end, ("country",))._replace(topic=topic)


def _postcodes(sentence: Sentence) -> Iterator[Detail]:
    for found in _POSTCODE.finditer(sentence.text):
        start, _ = sentence.span_of(*found.span(1 if found[1] else 2))
        cues = (("origin", "out_of"), ("destination", "towards"))
        ends = [end for end, cue in cues if sentence.lately(start, cue, 1)]
        yield Detail("kind", found[1] or found[2], ("zip", *ends[-1:]), (found[1] or found[2],))


def _listed_kinds(sentence: Sentence, terms: Sequence[Term]) -> Iterator[Detail]:
    for term in terms:
        for topic in sorted(term.topics):
            kind = kind_of(topic)
            if kind:
                yield _detail(sentence, term.start, term.end, kind.parents)._replace(topic=topic)


def _vocabulary_kinds(sentence: Sentence, terms: Sequence[Term], mentions: Sequence[Mention]) -> Iterator[Detail]:
    """Yields the words that narrow a tag, such as "feijoada", as kinds of that tag."""
    unlisted = {term.start for term in terms if not is_listed(term.topics)}
    for mention in mentions:
        roles = tuple(role for tag in mention.tags for role in _ROLES_OF_TAGS.get(tag, ()))
        if mention.kind is Kind.SPECIFIC and roles and mention.start in unlisted:
            yield _detail(sentence, mention.start, mention.end, roles)


def _kinds_by_their_noun(sentence: Sentence, terms: Sequence[Term]) -> Iterator[Detail]:
    """Yields the unlisted words in "Georgian food", "raça shiba" and "aula de esgrima"."""
    for match in sentence.find("genre_of_film film"):
        yield _detail(sentence, match.start, match.marks[0].end, ("movie", "genre"))
    for term in terms:
        if is_listed(term.topics) or not sentence.is_content(term.start):
            continue
        after = sentence.at(term.end, "kind_before")
        # In lower case, a word before "food" is as likely praise: "yummy food".
        is_sure = after and (sentence.is_titled(term.start) or sentence.at(term.end, "kind_surely_before"))
        cue = after if is_sure else sentence.before(term.start, "kind_after")
        if cue:
            yield _detail(sentence, term.start, term.end, cue.value.split())


def _word(sentence: Sentence, term: Term) -> str:
    return sentence.tokens[term.start].word


def _detail(sentence: Sentence, start: int, end: int, roles: Collection[str]) -> Detail:
    words = tuple(token.word for token in sentence.tokens[start:end])
    return Detail("kind", sentence.spelling(start, end), tuple(roles), words)

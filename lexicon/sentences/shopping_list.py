"""Reads a shopping list: "comprar picanha e cerveja no mercado" asks one shop for two things."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from lexicon.sentences.clauses import SEQUENCE, Clause, tokens_of
from lexicon.sentences.sentence import Sentence
from lexicon.sentences.subjects import Subject
from lexicon.vocabulary.vocabulary import Kind, Vocabulary


def at_one_shop(sentence: Sentence, subjects: Sequence[Subject], vocabulary: Vocabulary) -> list[Subject]:
    """Gives a shop's tags to the things that are listed with it, so that the picanha is not sought at a restaurant."""
    shops = [subject for subject in subjects if vocabulary.any_is(subject.tags, "shop")]
    if not shops or not _is_a_list(sentence, shops[0]):
        return list(subjects)
    shop = shops[0]
    # The list runs from the last "then" or new request before the shop to the first one after it.
    breaks = [one.start for one in subjects if one.clause.joiner in (*SEQUENCE, "stop") or _asks(sentence, one.clause)]
    start = max((at for at in breaks if at <= shop.start), default=0)
    end = min((at for at in breaks if at > shop.start), default=len(sentence))

    def is_sold_there(subject: Subject) -> bool:
        is_a_thing = subject.head is None or subject.head.kind is Kind.SPECIFIC
        is_sold = any(vocabulary.sells(shop.tags[0], tag) for tag in subject.tags)
        return is_a_thing and is_sold and start <= subject.start < end

    return [replace(subject, tags=shop.tags) if is_sold_there(subject) else subject for subject in subjects]


def list_things(sentence: Sentence, clauses: Sequence[Clause]) -> tuple[str, ...]:
    """Returns the things of a list as they were spelled, or nothing if fewer than two are listed."""
    mentions = [mention for clause in clauses for mention in clause.mentions]
    general = (one for one in mentions if one.kind in (Kind.GENERAL, Kind.VERB, Kind.VAGUE, Kind.FAINT))
    no_things = set(tokens_of(one for one in general if not sentence.at(one.start, "buy")))
    wares = {mention.start for mention in mentions if mention.kind.narrows}
    things: list[str] = []
    for entry in _entries(sentence, clauses):
        words = [
            at for at in entry if sentence.is_content(at) and at not in no_things and _may_be_a_thing(sentence, at)
        ]
        is_opened = sentence.holds(entry[0] - 1, entry[-1], "buy", "colon") or not wares.isdisjoint(words)
        is_known_otherwise = all(sentence.at(at, "known") for at in words) and wares.isdisjoint(words)
        if words and (things or is_opened) and not is_known_otherwise:
            things.append(sentence.spelling(words[0], _end_of_thing(sentence, words)))
    things = list(dict.fromkeys(things))
    return tuple(things) if len(things) > 1 else ()


def _is_a_list(sentence: Sentence, shop: Subject) -> bool:
    is_where = shop.head and sentence.before(shop.head.start, "link", over="determiner")
    return bool(is_where or sentence.marks("buy") or sentence.marks("colon"))


def _asks(sentence: Sentence, clause: Clause) -> bool:
    return sentence.holds(clause.start, clause.end, "ask")


def _entries(sentence: Sentence, clauses: Sequence[Clause]) -> Iterator[range]:
    """Yields each clause's tokens. Of "supermarket: rice", only what follows the colon."""
    for clause in clauses:
        colons = [at for at in tokens_of([clause]) if sentence.at(at, "colon")]
        entry = range(colons[-1] + 1 if colons else clause.start, clause.end)
        if entry:
            yield entry


def _may_be_a_thing(sentence: Sentence, at: int) -> bool:
    return not sentence.at(at, "unit", "kin", "crowd", "person", "figurative", "buy")


def _end_of_thing(sentence: Sentence, words: Sequence[int]) -> int:
    """Returns where a thing's words end. Only "of" joins them: "molho de tomate", but not "milk for the party"."""
    end = words[0] + 1
    for at in words[1:]:
        if at != end and not (at == end + 1 and sentence.at(end, "of")):
            break
        end = at + 1
    return end

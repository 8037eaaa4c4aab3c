"""Turns subjects into the parts of a request: repeats merge, steps fall into the order they happen, and each part
gets the words said about it."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from lexicon.sentences.clauses import SEQUENCE
from lexicon.sentences.mentions import Mention
from lexicon.sentences.request import Part
from lexicon.sentences.sentence import Sentence
from lexicon.sentences.subjects import Subject
from lexicon.vocabulary.vocabulary import Vocabulary

_MAX_QUERY_LENGTH = 4


@dataclass(slots=True)
class _Draft:
    first: Subject
    tags: tuple[str, ...]
    tokens: list[int] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)


def build_parts(
    sentence: Sentence, subjects: Sequence[Subject], mentions: Sequence[Mention], vocabulary: Vocabulary
) -> tuple[Part, ...]:
    """Each word goes to the subject that it follows, or to the first."""
    drafts, owners = _merge(subjects, vocabulary)
    starts = [subject.start for subject in subjects]

    def owner(at: int) -> _Draft:
        return owners[max(bisect_right(starts, at) - 1, 0)]

    for at in telling_tokens(sentence):
        owner(at).tokens.append(at)
    for mention in mentions:
        owner(mention.start).mentions.append(mention)
    return tuple(make_part(sentence, draft.tags, draft.tokens, draft.mentions) for draft in _in_time_order(drafts))


def telling_tokens(sentence: Sentence) -> list[int]:
    content = filter(sentence.is_content, range(len(sentence)))
    return [at for at in content if not sentence.at(at, "figurative", "kin", "crowd", "person")]


def make_part(sentence: Sentence, tags: tuple[str, ...], tokens: Sequence[int], mentions: Sequence[Mention]) -> Part:
    roots = {mention.start: mention.root for mention in mentions}
    words = tuple(dict.fromkeys(roots.get(at) or sentence.tokens[at].word for at in tokens))
    return Part(tags, words, _query(sentence, tags, tokens, mentions))


def _merge(subjects: Sequence[Subject], vocabulary: Vocabulary) -> tuple[list[_Draft], list[_Draft]]:
    """The drafts, and the one that each subject went into."""
    drafts: list[_Draft] = []
    owners: list[_Draft] = []
    by_tag: dict[str, _Draft] = {}
    for subject in subjects:
        joiner = subject.clause.joiner if subject.start == subject.clause.start else ""
        draft = None
        if drafts and joiner not in SEQUENCE:
            draft = next((by_tag[tag] for tag in subject.tags if tag in by_tag), None)
            restates = joiner != "and" and vocabulary.overlap(owners[-1].tags, subject.tags)
            if draft is None and (joiner == "or" or restates):
                draft = owners[-1]
                draft.tags = tuple(dict.fromkeys(draft.tags + subject.tags))
        if draft is None:
            drafts.append(draft := _Draft(subject, subject.tags))
        owners.append(draft)
        by_tag |= dict.fromkeys(draft.tags, draft)
    return drafts, owners


def _in_time_order(drafts: list[_Draft]) -> list[_Draft]:
    """Both "a show after dinner" and "before the show, dinner" start with dinner."""
    ordered = list(drafts)
    for index, draft in enumerate(drafts):
        clause = draft.first.clause
        if draft.first.start != clause.start:
            continue
        if index > 0 and (clause.joiner == "earlier" or (clause.joiner == "after" and not clause.is_fronted)):
            ordered[index - 1], ordered[index] = ordered[index], ordered[index - 1]
        elif clause.joiner == "before" and clause.is_fronted and index + 1 < len(drafts):
            ordered[index], ordered[index + 1] = ordered[index + 1], ordered[index]
    return ordered


def _query(sentence: Sentence, tags: tuple[str, ...], tokens: Sequence[int], mentions: Sequence[Mention]) -> str:
    """One term, since most servers look for a query whole: a listed word that narrows the subject, else an unlisted
    one that stands by it or is a title."""
    terms = [one for one in mentions if one.kind.narrows and not set(tags).isdisjoint(one.tags)]
    if any(_is_listed_after(sentence, *pair) for pair in pairwise(terms)):
        return ""
    own_end = -2
    for mention in mentions:
        is_own = not set(tags).isdisjoint(mention.tags)
        is_flavour = mention.start == own_end + 1 and sentence.at(own_end, "of")  # "sorvete de morango"
        if mention.kind.narrows and (is_own or is_flavour):
            return mention.root or sentence.spelling(mention.start, mention.end)
        own_end = mention.end if is_own else own_end
    for at in tokens:
        if not sentence.at(at, "name") or sentence.at(at, "journey_end"):
            continue
        if sentence.is_titled(at) and not sentence.before(at, "to", "from", "with"):
            return _run(sentence, at, sentence.is_titled)
        if not tags or _stands_by_subject(sentence, at):
            return _run(sentence, at, lambda near: bool(sentence.at(near, "name")))
    return ""


def _is_listed_after(sentence: Sentence, first: Mention, second: Mention) -> bool:
    """As in "leite e arroz" or "pizza ou sushi", where a search for one would hide the other."""
    joiner = sentence.match(first.end, "and|or determiner?")
    return joiner is not None and joiner.end == second.start


def _run(sentence: Sentence, at: int, belongs: Callable[[int], bool]) -> str:
    start, end = at - belongs(at - 1), at + 1
    while end < start + _MAX_QUERY_LENGTH and belongs(end):
        end += 1
    return sentence.spelling(start, end)


def _stands_by_subject(sentence: Sentence, at: int) -> bool:
    """As in "sorvete de cupuaçu" and "a Burmese restaurant"."""
    return bool(
        (sentence.before(at, "of") and sentence.before(at, "known", over="of"))
        or (sentence.at(at + 1, "known") and sentence.before(at, "determiner"))
    )

"""Turns subjects into the parts of a request: repeats merge, steps fall into the order they happen, and each part
gets the words said about it."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from lexicon.sentences.clauses import SEQUENCE, Clause, preamble_end, split_clauses, tokens_of
from lexicon.sentences.focus import FocusReader
from lexicon.sentences.mentions import Mention
from lexicon.sentences.request import Language, Part, Slots
from lexicon.sentences.sentence import Sentence
from lexicon.sentences.shopping_list import at_one_shop, list_things
from lexicon.sentences.subjects import Subject, find_subjects
from lexicon.vocabulary.vocabulary import Kind, Vocabulary

_MAX_QUERY_LENGTH = 4
_SOMETHING = ("food", "activity")
_SOMETHING_FREE = ("activity",)


@dataclass(slots=True)
class _Draft:
    first: Subject
    tags: tuple[str, ...]
    subjects: list[Subject] = field(default_factory=list)
    clauses: list[Clause] = field(default_factory=list)
    """The clauses that speak of it. One that two parts share is cut between them."""


def read_parts(
    sentence: Sentence, mentions: Sequence[Mention], slots: Slots, vocabulary: Vocabulary, language: Language
) -> tuple[Part, ...]:
    """Returns the things that a sentence asks for, once its slots and refusals are claimed."""
    clauses = split_clauses(sentence, mentions)
    subjects = at_one_shop(sentence, find_subjects(sentence, clauses, vocabulary, language), vocabulary)
    tokens = _telling_tokens(sentence, clauses)
    focus_reader = FocusReader(sentence, mentions, language)
    unserved = [mention for mention in mentions if mention.kind is Kind.UNSERVED]
    if unserved and not subjects:
        return _untagged_parts(sentence, clauses, unserved, focus_reader)
    has_party_or_budget = slots.people or slots.budget is not None
    if has_party_or_budget and not focus_reader.domain_tokens and _is_open_ended(sentence, mentions, tokens):
        tags = _SOMETHING_FREE if slots.budget == 0 else _SOMETHING
        return tuple(_make_part(sentence, (tag,), tokens, mentions) for tag in tags)
    if not (subjects or tokens or focus_reader.domain_tokens):
        return ()

    parts = []
    for draft in _drafts(sentence, subjects or [Subject(clauses[0], 0, ())], clauses, vocabulary):
        own_mentions = [mention for clause in draft.clauses for mention in clause.mentions]
        part = _make_part(sentence, draft.tags, _telling_tokens(sentence, draft.clauses), own_mentions)
        part = focus_reader.focus(part, draft.clauses, [subject.head for subject in draft.subjects if subject.head])
        is_about_something_else = any(not domain.tags for domain in part.domains)  # a recipe with eggs and milk
        if vocabulary.any_is(draft.tags, "shop") and not is_about_something_else:
            part = replace(part, things=list_things(sentence, _from_the_asking(sentence, draft.clauses)))
        parts.append(part)
    return tuple(parts)


def _from_the_asking(sentence: Sentence, clauses: Sequence[Clause]) -> Sequence[Clause]:
    """Leaves out a reason that is given first, if what follows names a thing: "my couch broke, so I need a sofa"."""
    start = preamble_end(sentence)
    asking = [clause for clause in clauses if clause.end > start]
    is_a_reason = sentence.holds(0, start, "my") and not sentence.holds(0, start, "buy")
    return asking if is_a_reason and any(one.kind.narrows for clause in asking for one in clause.mentions) else clauses


def _telling_tokens(sentence: Sentence, clauses: Sequence[Clause]) -> list[int]:
    content = filter(sentence.is_content, tokens_of(clauses))
    return [at for at in content if not sentence.at(at, "figurative", "kin", "crowd", "person")]


def _untagged_parts(
    sentence: Sentence, clauses: Sequence[Clause], unserved: Sequence[Mention], focus_reader: FocusReader
) -> tuple[Part, ...]:
    """Reads a request for something that no tag covers, such as the weather or a recipe.

    Only the words for that thing can choose an entity. The rest ("for lasagna") is what to look up there.
    """
    named = set(tokens_of(unserved))
    own_clauses = [clause for clause in clauses if not named.isdisjoint(tokens_of([clause]))]
    tokens = _telling_tokens(sentence, own_clauses)
    head = [at for at in tokens if at in named and not sentence.at(at, "command")]
    details = [at for at in tokens if at not in named and at not in focus_reader.domain_tokens]
    query = _run(sentence, details[0], details.__contains__) if details else ""
    words = tuple(dict.fromkeys(sentence.tokens[at].word for at in sorted([*head, *details])))
    part = focus_reader.focus(Part((), words, query), own_clauses, ())
    part = replace(part, head=tuple(sentence.keys[at] for at in head if at not in focus_reader.domain_tokens))
    return (part,) if part.head or part.domains or part.likely_domains else ()


def _is_open_ended(sentence: Sentence, mentions: Sequence[Mention], tokens: Sequence[int]) -> bool:
    """Tells whether the sentence asks for "something", or for nothing in particular."""
    subjects = [mention for mention in mentions if mention.tags]
    if sentence.marks("something"):
        return all(not one.kind.is_sure and not one.kind.narrows and one.tags[0] in _SOMETHING for one in subjects)
    return not subjects and not any(sentence.at(at, "name") for at in tokens)


def _drafts(
    sentence: Sentence, subjects: Sequence[Subject], clauses: Sequence[Clause], vocabulary: Vocabulary
) -> list[_Draft]:
    """Gives each stretch of the sentence to the subject that it follows, or to the first."""
    drafts, owners = _merge(subjects, vocabulary)
    for subject, owner in zip(subjects, owners, strict=True):
        owner.subjects.append(subject)
    starts = [subject.start for subject in subjects[1:]]
    for clause in clauses:
        first, last = bisect_right(starts, clause.start), bisect_left(starts, clause.end)
        bounds = pairwise([clause.start, *starts[first:last], clause.end])
        for owner, (start, end) in zip(owners[first : last + 1], bounds, strict=True):
            mentions = clause.mentions[_first_from(clause, start) : _first_from(clause, end)]
            owner.clauses.append(replace(clause, start=start, end=end, mentions=mentions))
    return _in_time_order(drafts)


def _first_from(clause: Clause, at: int) -> int:
    """Returns the position of the clause's first mention that starts here or later."""
    return bisect_left(clause.mentions, at, key=lambda mention: mention.start)


def _make_part(sentence: Sentence, tags: tuple[str, ...], tokens: Sequence[int], mentions: Sequence[Mention]) -> Part:
    roots = {mention.start: mention.root for mention in mentions}
    words = tuple(dict.fromkeys(roots.get(at) or sentence.tokens[at].word for at in tokens))
    start = preamble_end(sentence)
    asked = [mention for mention in mentions if mention.start >= start]
    query = ""
    if start and (not tags or any(mention.kind.narrows for mention in asked)):
        query = _query(sentence, tags, [at for at in tokens if at >= start], asked)
    return Part(tags, words, query or _query(sentence, tags, tokens, mentions))


def _merge(subjects: Sequence[Subject], vocabulary: Vocabulary) -> tuple[list[_Draft], list[_Draft]]:
    """Returns the drafts, and the one that each subject went into."""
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
            draft = _Draft(subject, subject.tags)
            drafts.append(draft)
        owners.append(draft)
        by_tag |= dict.fromkeys(draft.tags, draft)
    return drafts, owners


def _in_time_order(drafts: list[_Draft]) -> list[_Draft]:
    """Orders the drafts so that "a show after dinner" and "before the show, dinner" both start with dinner."""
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
    """Returns one term, since most servers look for a query whole.

    It is a listed word that narrows the subject, or else an unlisted one that stands by it or is a title.
    """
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
    """Tells whether two terms are a list ("pizza ou sushi"), where a search for one would hide the other."""
    joiner = sentence.match(first.end, "and|or determiner?")
    return joiner is not None and joiner.end == second.start


def _run(sentence: Sentence, at: int, belongs: Callable[[int], bool]) -> str:
    start, end = at - belongs(at - 1), at + 1
    while end < start + _MAX_QUERY_LENGTH and belongs(end):
        end += 1
    return sentence.spelling(start, end)


def _stands_by_subject(sentence: Sentence, at: int) -> bool:
    """Tells whether a word qualifies the subject: "sorvete de cupuaçu", "a Burmese restaurant"."""
    return bool(
        (sentence.before(at, "of") and sentence.before(at, "known", over="of"))
        or (sentence.at(at + 1, "known") and sentence.before(at, "determiner"))
    )

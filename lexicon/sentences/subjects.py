"""Decides which of the things that a sentence mentions are asked for.

The first sure mention of a clause is its subject. One that hangs on it ("hotel with a gym", "táxi pro show") only
describes it, and so does a landmark ("perto do banco"). Hints decide where nothing is sure.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from lexicon.sentences.clauses import SEQUENCE, Clause
from lexicon.sentences.mentions import Mention
from lexicon.sentences.request import Language
from lexicon.sentences.sentence import Sentence
from lexicon.vocabulary.vocabulary import Kind, Vocabulary


@dataclass(slots=True)
class Subject:
    clause: Clause
    start: int
    tags: tuple[str, ...]
    head: Mention | None = None
    described_by: list[Mention] = field(default_factory=list)


def find_subjects(
    sentence: Sentence, clauses: Sequence[Clause], vocabulary: Vocabulary, language: Language
) -> list[Subject]:
    clauses = _unsettled(sentence, _served(sentence, clauses))
    clauses = [_without_landmarks(sentence, clause, vocabulary) for clause in clauses]
    subjects = _sure_subjects(sentence, clauses, vocabulary, language)
    subjects += _further_steps(sentence, clauses, subjects, vocabulary)
    if subjects:
        return sorted(subjects, key=lambda subject: subject.start)
    asking = [clause for clause in clauses if _says(sentence, clause, "ask")]  # they vote twice
    hints = (mention for clause in (*asking, *clauses) for mention in clause.mentions)
    tags = _vote([hint for hint in hints if not _only_describes(sentence, hint, language)])
    return [Subject(clauses[0], 0, tags)] if tags else []


def _only_describes(sentence: Sentence, hint: Mention, language: Language) -> bool:
    """Tells whether a general hint hangs on an unlisted noun: "emergency welders", "soldador de plantão"."""
    if hint.kind is not Kind.VAGUE or sentence.at(hint.start, "doing"):
        return False
    if language == "en":
        noun = hint.end
        is_a_verb = noun < len(sentence) and sentence.tokens[noun].word.endswith(("ed", "ing", "ly"))
        return bool(sentence.at(noun, "name")) and not sentence.is_titled(noun) and not is_a_verb
    return bool(sentence.match(hint.start - 2, "name of")) and not sentence.is_titled(hint.start - 2)


def _served(sentence: Sentence, clauses: Sequence[Clause]) -> list[Clause]:
    """Drops the clauses about what no tag covers, and beside those, the ones that do not plainly ask."""
    unserved = {clause.start for clause in clauses if _is_unserved(sentence, clause)}
    if not unserved:
        return list(clauses)
    first = min(unserved)
    return [one for one in clauses if one.start not in unserved and _asks(sentence, one, is_later=one.start > first)]


def _unsettled(sentence: Sentence, clauses: list[Clause]) -> list[Clause]:
    """Drops what is already arranged, such as the flight in "I'm flying to Lisbon and need a hotel"."""
    settled = [clause for clause in clauses if _says(sentence, clause, "settled")]
    asking = [clause for clause in clauses if settled and _says(sentence, clause, "ask")]
    if not any(mention.kind.is_sure for clause in asking for mention in clause.mentions):
        return clauses
    background = {clause.start for clause in settled} - {clause.start for clause in asking}
    return [clause for clause in clauses if clause.start not in background]


def _is_unserved(sentence: Sentence, clause: Clause) -> bool:
    """Unless the unserved thing only describes a subject: "bar com playlist boa"."""
    subject = None
    for mention in clause.mentions:
        if mention.kind is Kind.UNSERVED:
            if subject is None:
                return True
            is_asked = subject.start == clause.start or sentence.before(subject.start, "ask", over="determiner")
            return not (is_asked or sentence.holds(subject.end, mention.start, "having"))
        if subject is None and mention.kind.is_sure:
            subject = mention
    return False


def _asks(sentence: Sentence, clause: Clause, *, is_later: bool) -> bool:
    if clause.joiner in SEQUENCE or _says(sentence, clause, "ask"):
        return True
    things = [one for one in clause.mentions if one.kind.is_sure and not sentence.is_titled(one.start)]
    if not (is_later and things):
        return False
    return clause.joiner not in ("and", "or") or bool(sentence.before(things[0].start, "a"))


def _says(sentence: Sentence, clause: Clause, name: str) -> bool:
    return sentence.holds(clause.start, clause.end, name)


def _sure_subjects(
    sentence: Sentence, clauses: Sequence[Clause], vocabulary: Vocabulary, language: Language
) -> list[Subject]:
    subjects: list[Subject] = []
    for clause in clauses:
        previous = None
        for mention in clause.mentions:
            if not mention.kind.is_sure or not mention.tags:
                continue
            if previous and _belong_together(sentence, previous, mention):
                _absorb(sentence, subjects[-1], mention, vocabulary, language)
            elif not previous and subjects and _extends_description(clause, mention, subjects[-1]):
                subjects[-1].described_by.append(mention)
            else:
                subjects.append(Subject(clause, mention.start if previous else clause.start, mention.tags, mention))
            previous = mention
    return subjects


def _without_landmarks(sentence: Sentence, clause: Clause, vocabulary: Vocabulary) -> Clause:
    """Drops the hospital of "perto do hospital", but keeps the concert of "near a concert", to be found too."""

    def is_landmark(mention: Mention) -> bool:
        cue = sentence.before(mention.start, "near", "background", over="determiner")
        return cue is not None and not (cue.name == "near" and vocabulary.any_is(mention.tags, "outing"))

    return replace(clause, mentions=[mention for mention in clause.mentions if not is_landmark(mention)])


def _belong_together(sentence: Sentence, first: Mention, second: Mention) -> bool:
    if sentence.holds(first.end, second.start, "ask") or sentence.before(second.start, "near", over="determiner"):
        return False
    is_close = first.end == second.start or (first.kind is Kind.VERB and second.start - first.end <= 2)
    return is_close or sentence.holds(first.end - 1, second.start, "link", "having")  # "a ride to" ends in one


def _absorb(sentence: Sentence, subject: Subject, mention: Mention, vocabulary: Vocabulary, language: Language) -> None:
    """Merges a mention into a subject. It takes over as a verb's object, a compound's head, a shop or a venue."""
    head = subject.head or mention
    is_object = head.kind is Kind.VERB and not subject.described_by
    is_object = is_object and not sentence.holds(head.end, mention.start, "link", "having")
    is_compound = language == "en" and head.end == mention.start
    is_shop = mention.kind is Kind.GENERAL and vocabulary.sells(mention.tags[0], subject.tags[0])
    is_staged = sentence.before(head.end, "staged") and vocabulary.any_is(mention.tags, "outing")
    if vocabulary.overlap(subject.tags, mention.tags) and not sentence.is_titled(mention.start):  # "festival de jazz"
        subject.tags = tuple(dict.fromkeys(subject.tags + mention.tags))
    elif is_object or is_compound or is_shop or is_staged:
        subject.tags, subject.head = mention.tags, mention
    else:
        subject.described_by.append(mention)


def _extends_description(clause: Clause, mention: Mention, subject: Subject) -> bool:
    """Tells whether a mention goes on describing the subject, as the bar of "hotel com academia e bar" does."""
    last = subject.described_by[-1] if subject.described_by else None
    is_listed = clause.joiner in ("and", "or", "comma") and mention.start == clause.start
    return bool(is_listed and last and last.end + 1 == mention.start and last.tags != subject.tags)


def _further_steps(
    sentence: Sentence, clauses: Sequence[Clause], sure: Sequence[Subject], vocabulary: Vocabulary
) -> list[Subject]:
    """Returns the steps that have no sure word: "um japonês e depois cinema", "jantar e depois bocha"."""
    taken = {subject.clause.start: subject for subject in sure}
    steps = []
    for index, clause in enumerate(clauses):
        if any(mention.kind.is_sure for mention in clause.mentions):
            continue
        tags = _vote(clause.mentions)
        joiners = [near.joiner for near in clauses[index : index + 2]]
        previous = taken.get(clauses[index - 1].start) if index else None
        if tags:
            is_listed = sure and "and" in joiners and _is_bare(sentence, clause)
            is_side = previous and _goes_with(sentence, previous, tags[0], vocabulary)
            is_step = "then" in joiners or bool(is_listed and not is_side)
        else:
            is_named = _says(sentence, clause, "name") and 0 < _content_count(sentence, clause) <= 2
            is_in_sequence = clause.joiner == "then" or ("then" in joiners and _says(sentence, clause, "ask"))
            is_step = bool(sure) and is_in_sequence and is_named
        if is_step:
            steps.append(Subject(clause, clause.start, tags))
    return steps


def _is_bare(sentence: Sentence, clause: Clause) -> bool:
    """Tells whether a clause is a hint with next to nothing around it: "carro", "um japonês bom"."""
    hint = next((mention for mention in clause.mentions if mention.kind in (Kind.HINT, Kind.VAGUE)), None)
    if hint is None or not (hint.start == clause.start or sentence.before(hint.start, "a")):
        return False
    return _content_count(sentence, clause) <= hint.end - hint.start + 1


def _goes_with(sentence: Sentence, subject: Subject, tag: str, vocabulary: Vocabulary) -> bool:
    """Tells whether a hint after "and" is still about this subject: "pizza e refri"."""
    is_described = subject.head and sentence.holds(subject.head.end, subject.clause.end, "having", "of")
    return bool(is_described) or vocabulary.sells(tag, subject.tags[0]) or vocabulary.overlap([tag], subject.tags)


def _content_count(sentence: Sentence, clause: Clause) -> int:
    return sum(map(sentence.is_content, range(clause.start, clause.end)))


def _vote(mentions: Sequence[Mention]) -> tuple[str, ...]:
    """Returns the tag that most hints point to. Of equals, it is the one hinted at first."""
    votes = Counter[str]()
    for mention in mentions:
        for tag in mention.tags:
            votes[tag] += 1 if mention.kind is Kind.FAINT else 3
    return tuple(tag for tag, _ in votes.most_common(1))

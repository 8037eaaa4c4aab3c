"""Reads how many people will go.

A stated number ("somos 5", "2 tickets") beats a loose one ("pra 4"), and that beats a count of who is named ("me and
my mom"). Of several stated numbers the largest is the party: the others describe some of it.
"""

from collections.abc import Iterator
from typing import NamedTuple

from lexicon.sentences.sentence import Match, Sentence

_MAX_LIST_LENGTH = 12
_MAX_WORDS_BEFORE_TICKET = 3
_MAX_LOOSE_PARTY = 200
_MAX_BARE_PARTY = 20
_PLURAL_ARTICLES = ("os", "as", "meus", "minhas")
_OPENS_MEMBER = ("self", "more", "other", "count", "dozen", "my", "the", "a", "kin_detail", "kin", "crowd", "name")


class _Member(NamedTuple):
    end: int
    kind: str
    """One of "self", "name", "kin" and "counted"."""
    size: int | None
    """None for a plural with no number."""


class _Group(NamedTuple):
    size: int
    is_counted: bool
    goes_along: bool
    """Whether the speaker is counted for going "with" the others."""


def read_stated_party(sentence: Sentence) -> int | None:
    """Sizes that come with their noun, and so can be nothing else."""
    sizes = [*_totals(sentence), *_tickets(sentence)]
    return max(sizes, default=None)


def read_party(sentence: Sentence, stated: int | None, *, is_errand: bool) -> int | None:
    bare = list(_bare(sentence))
    groups = [group for group in _groups(sentence) if not (is_errand and group.goes_along)]
    counted = [group.size for group in groups if group.is_counted]
    if stated:
        return max([stated, *counted])
    said = [*counted, *_loose(sentence)] or bare
    if said:
        return max(said)
    implied = [group.size for group in groups] + [match.whole("company") for match in _take(sentence, "company")]
    return max(implied, default=None)


def _take(sentence: Sentence, pattern: str) -> Iterator[Match]:
    for match in sentence.find(pattern):
        sentence.claim(match.start, match.end)
        yield match


def _totals(sentence: Sentence) -> Iterator[int]:
    for match in sentence.find("dozen|count person|of_us"):
        is_some_of_them = sentence.before(match.start, "more") or sentence.before(match.start, "self", over="and")
        has_more = sentence.match(match.end, "and|besides self !verb") or _has_children_after(sentence, match)
        if not (is_some_of_them or has_more or _is_article(sentence, match)):
            sentence.claim(match.start, match.end)
            yield match.whole("count", "dozen")
    for match in sentence.find("party_of about|up_to? dozen|count !kin|couples|other"):
        if match.whole("count") != 1 or not sentence.counts_things(match.end - 1):
            yield _claim_size(sentence, match)


def _has_children_after(sentence: Sentence, total: Match) -> bool:
    """Tells "2 adults, 1 child", who are three, from "4 people, 2 kids", who are four."""
    joiner = "and|comma?" if sentence.before(total.end, "adult") else "and"
    return sentence.match(total.end, f"{joiner} count kin") is not None


def _claim_size(sentence: Sentence, match: Match) -> int:
    """Of "4 or 5", the number that leaves nobody out."""
    upper = sentence.match(match.end, "or count !content")
    sentence.claim(match.marks[-1].start, (upper or match).end)
    return max(match.whole("count", "dozen"), upper.whole("count") if upper else 0)


def _is_article(sentence: Sentence, match: Match) -> bool:
    """Such as "uma pessoa", which is anybody, unless something is for them."""
    return bool(sentence.at(match.start, "a") and not sentence.before(match.start, "for", "party_of", over="only"))


def _tickets(sentence: Sentence) -> Iterator[int]:
    """Those of different kinds add up: "2 inteiras e 1 meia"."""
    total, last_end = 0, -2
    for match in sentence.find("dozen|count"):
        at = match.end
        while at < match.end + _MAX_WORDS_BEFORE_TICKET and _describes_ticket(sentence, at):
            at += 1
        follows = total and match.start == last_end + 1 and sentence.at(last_end, "and")
        ticket = sentence.at(at, "ticket")
        is_number = match.get("dozen") or not sentence.at(match.start, "a") or sentence.before(match.start, "only")
        if ticket and (follows or is_number or sentence.match(ticket.end, "and count ticket")):
            sentence.claim(match.start, match.end)
            total, last_end = match.whole("count", "dozen") + (total if follows else 0), ticket.end
            yield total


def _describes_ticket(sentence: Sentence, at: int) -> bool:
    if at >= len(sentence) or sentence.at(at, "ticket"):
        return False
    is_set_phrase = sentence.at(at, "set_phrase") or sentence.before(at + 1, "set_phrase")
    return bool(is_set_phrase or sentence.at(at, "other", "nth") or sentence.is_content(at))


def _loose(sentence: Sentence) -> Iterator[int]:
    """Yields the first "for N" that counts nothing else. An unlisted plural is taken for people: "pra 3 madrinhas"."""
    for match in sentence.find("for about|up_to|only? dozen|count"):
        size = match.whole("count", "dozen")
        is_sought = sentence.before(match.start, "seeking")
        is_people = size > 1 and not is_sought and sentence.at(match.end, "name")
        if size > _MAX_LOOSE_PARTY or (size == 1 and is_sought):
            continue
        if is_people or not sentence.counts_things(match.end - 1):
            yield _claim_size(sentence, match)
            return


def _bare(sentence: Sentence) -> Iterator[int]:
    """Yields each number that only its neighbours show to be people: "5 for dinner", "a galera, uns 15"."""
    for pattern in ("count coming_along", "crowd comma? about count !content", "us count verb"):
        sizes = (match.whole("count") for match in sentence.find(pattern))
        yield from (size for size in sizes if 1 < size <= _MAX_BARE_PARTY)


def _groups(sentence: Sentence) -> Iterator[_Group]:
    """Lists of people, such as "eu, minha esposa e 2 filhos"."""
    if not any(sentence.marks(name) for name in ("and", "kin", "couples", "other", "more", "dozen")):
        return
    start = 0
    while start < len(sentence):
        members = _members(sentence, start) if sentence.at(start, *_OPENS_MEMBER) else []
        group = _as_group(sentence, start, members) if members else None
        if group:
            sentence.claim(start, members[-1].end)
            yield group
        start = members[-1].end if group else start + 1


def _members(sentence: Sentence, start: int) -> list[_Member]:
    members: list[_Member] = []
    closed = 1  # a comma may only be a pause: names after the last "and" are not in the list
    at, joined = start, False
    while len(members) < _MAX_LIST_LENGTH:
        member = _member(sentence, at)
        if member is None:
            break
        is_new_clause = member.kind == "self" and sentence.at(member.end, "verb") and not _opens(sentence, start)
        is_thing = member.kind == "name" and sentence.before(at, "with", "for")
        if members and (is_new_clause or is_thing):
            break
        members.append(member)
        if joined or member.kind in ("kin", "counted"):
            closed = len(members)
        joiner = sentence.match(member.end, "comma? and|besides|with for?") or sentence.match(member.end, "comma for?")
        is_run_on = member.kind == "counted" and sentence.match(member.end, "count kin")  # "2 adults 1 child"
        if joiner is None and not (is_run_on or sentence.at(member.end, "more")):
            break
        if joiner and _ends_list(member, joiner):
            break
        at, joined = (joiner.end, joiner.get("and", "besides", "with") is not None) if joiner else (member.end, True)
    return members[:closed]


def _ends_list(member: _Member, joiner: Match) -> bool:
    """As after "Berlin with" and "a família,", where what follows is not more of the same."""
    if joiner.get("with"):
        return member.kind == "name"
    return member.size is None and not joiner.get("and")


def _member(sentence: Sentence, at: int) -> _Member | None:
    myself = sentence.at(at, "self")
    if myself:
        return _Member(myself.end, "self", 1)
    couples = sentence.match(at, "more? count couples")
    if couples:
        return _Member(couples.end, "counted", 2 * couples.whole("count"))
    counted = (
        sentence.match(at, "more|my|the? other? dozen|count other|of_my? kin_detail? kin|person")
        or sentence.match(at, "count other !content")
        or sentence.match(at, "more|other count")
        or (sentence.before(at, "self", over="and") and sentence.match(at, "count !content"))
    )
    if counted and (counted.get("kin", "person", "other") or not sentence.counts_things(counted.end - 1)):
        return _Member(counted.end, "counted", counted.whole("count", "dozen"))
    pair = sentence.at(at, "kin")
    if pair and pair.value:  # "meus sogros", before its first word is taken for "my"
        return _Member(pair.end, "kin", int(pair.value))
    kin = sentence.match(at, "the? my|a? kin_detail? kin_detail? kin whose? kin_detail? kin?")
    if kin:
        # In speech only the article may show the plural: "os moleque".
        are_several = sentence.tokens[at].word in _PLURAL_ARTICLES or sentence.is_plural(kin.end - 1)
        is_named = bool(sentence.at(kin.end, "name") and sentence.is_titled(kin.end))
        return _Member(kin.end + is_named, "kin", kin.whole("kin") or (None if are_several else 1))
    crowd = sentence.match(at, "the? my? crowd")
    if crowd:
        return _Member(crowd.end, "kin", None)
    name = sentence.match(at, "the? name name?")
    return _Member(name.end, "name", 1) if name and _can_be_one_person(sentence, name) else None


def _can_be_one_person(sentence: Sentence, name: Match) -> bool:
    """Not the adjective in "aula experimental, eu e ...", nor a plural, though "Dolores" looks like one."""
    follows_subject = sentence.before(name.start, "known") and sentence.before(name.start, "content")
    if sentence.at(name.start, "free") or (follows_subject and not sentence.is_titled(name.start)):
        return False
    is_in_a_list = not name.get("the") and (sentence.is_titled(name.start) or sentence.at(name.end, "comma", "and"))
    return bool(is_in_a_list) or not sentence.is_plural(name.end - 1)


def _as_group(sentence: Sentence, start: int, members: list[_Member]) -> _Group | None:
    kinds = {member.kind for member in members}
    has_speaker = "self" in kinds
    goes_along = not has_speaker and kinds != {"name"} and sentence.before(start, "with")
    if len(members) == 1 and not goes_along and (kinds != {"counted"} or not _is_party(sentence, start)):
        return None
    if kinds == {"self"} or ("name" in kinds and not _are_people(sentence, start, members)):
        return None
    if any(member.size is None for member in members):
        sentence.claim(start, members[-1].end)
        return None
    size = sum(member.size or 0 for member in members if member.kind != "self") + bool(has_speaker or goes_along)
    return _Group(size, "counted" in kinds, bool(goes_along))


def _is_party(sentence: Sentence, start: int) -> bool:
    """Tells whether people counted on their own are the party, rather than "a friend" or "my two kids" in passing."""
    in_passing = sentence.at(start, "a", "my") or (
        sentence.tokens[start].number == 1 and sentence.at(start + 1, "of_my")
    )
    return bool(sentence.before(start, "for", "party_of", over="about") or not in_passing)


def _are_people(sentence: Sentence, start: int, members: list[_Member]) -> bool:
    """Words that the vocabulary lacks are taken for names only where people would stand."""
    if members[0].kind != "name":
        return not sentence.before(start, "asking")
    if sentence.before(start, "comma") and sentence.is_titled(start - 2):  # "to Seattle, WA and I'd like"
        return False
    is_subject = _opens(sentence, start) and sentence.at(members[-1].end, "verb")
    has_others = any(member.kind != "name" for member in members)
    is_booked = sentence.before(start, "for") and (has_others or sentence.lately(start, "booking", 10))
    # A comma after it may only end what came before: "na Vila Madalena, eu e minha mãe".
    heads_list = _opens(sentence, start) or sentence.before(start, "with", "verb", "us")
    is_apart = sentence.before(start, "place_link", "to") or (sentence.at(members[0].end, "comma") and not heads_list)
    return bool(is_subject or is_booked or (has_others and not is_apart))


def _opens(sentence: Sentence, start: int) -> bool:
    return start == 0 or bool(sentence.before(start, "stop", "comma"))

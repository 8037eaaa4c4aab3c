"""Matches what a sentence says beyond its slots (features, counts, proper names, kinds) with a tool's parameters."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import dropwhile, pairwise

from lexicon.sentences.request import Detail, Language, Part, Request, SaidTerm
from lexicon.tools.arguments.keys import place_key
from lexicon.tools.arguments.meaning import side_of
from lexicon.tools.arguments.parameter import Parameter, Signature
from lexicon.tools.arguments.schema import Path
from lexicon.tools.arguments.wording import read_name
from lexicon.vocabulary.topics import Topics, group, is_listed, kind_of, opposites, related, topics_in
from lexicon.words.normalize import keys, words

MAX_DETAILS = 24
"""For one part of a request."""

_ENDS = {"from": "origin", "to": "destination"}
_MAX_SUBJECT_TERMS = 5
_IN_NAME, _IN_DESCRIPTION, _IN_TOOL, _RELATED = 40, 30, 20, 10


@dataclass(frozen=True, slots=True)
class Said:
    """What a sentence says about one of its parts."""

    wanted: Topics = frozenset()
    refused: Topics = frozenset()
    incidental: Topics = frozenset()
    """What is wanted along with the subject, as in "dinner with dessert"."""
    details: tuple[Detail, ...] = ()
    terms: tuple[SaidTerm, ...] = ()
    """The wanted ones."""

    def subject(self, part: Part, taken: Topics, signature: Signature) -> str:
        """Returns the words to search for: the part's own, as they were spelled.

        While others remain, it leaves out the small talk around the query, what stands before "about", the verb,
        what other parameters have taken, and what the whole tool is about.
        """
        if len(part.things) == 1:
            return part.things[0]
        terms = [term for term in self.terms if not set(part.words).isdisjoint(term.words)]
        stretches = [term.stretch for term in terms if not set(words(part.query)).isdisjoint(term.words)]
        terms = [term for term in terms if term.stretch in stretches[-1:]] or terms
        terms = _from_the_phrase_of(part.query, terms) if part.tags else terms
        terms = list(dropwhile(lambda term: not term.opens_theme, terms[1:])) or terms
        terms = [term for term in terms if not term.is_verb] or terms
        phrase = words(part.query) if part.tags and " " in part.query else []  # "walking tour" stays whole
        about = signature.subject | signature.named
        terms = [term for term in terms if term.topics.isdisjoint(about) or term.words[0] in phrase] or terms
        terms = [term for term in terms if term.topics.isdisjoint(taken)] or terms
        terms = list({term.text: term for term in terms[:_MAX_SUBJECT_TERMS]}.values())
        linked = (_after(*pair) for pair in pairwise(terms))
        return " ".join([terms[0].text, *linked]) if terms else part.query


def _from_the_phrase_of(query: str, terms: list[SaidTerm]) -> list[SaidTerm]:
    """Leaves out the unlisted words that stand apart before the query: the "after" of "I'm after a red sandal"."""
    first = next((at for at, term in enumerate(terms) if not set(words(query)).isdisjoint(term.words)), 0)
    while first and terms[first - 1].end + bool(terms[first].link) == terms[first].start:
        first -= 1
    return [term for at, term in enumerate(terms) if at >= first or is_listed(term.topics)]


def _after(previous: SaidTerm, term: SaidTerm) -> str:
    """Returns a term's text, with the "de" that ties it to the one before: "bolo de cenoura"."""
    return f"{term.link} {term.text}" if term.link and previous.end + 1 == term.start else term.text


def said_about(request: Request, part: Part | None) -> Said:
    """Returns what is said about this part or about none in particular. With no part, only what is refused."""
    # The terms know better what their own words say: "sem escalas" refuses nothing, and asks for a direct flight.
    in_terms = {word for term in request.terms for word in term.words}
    refused = _topics(term for term in request.terms if term.wanted is False)
    others = [word for word in request.refused if word not in in_terms]
    refused = refused.union(*map(topics_in, [*others, *request.preferences.allergens]))
    if part is None:
        return Said(refused=refused)
    foreign = {word for other in request.parts for word in other.words}.difference(part.words)
    terms = [term for term in request.terms if term.wanted and foreign.isdisjoint(term.words)]
    details = tuple(detail for detail in request.details if foreign.isdisjoint(detail.words))[:MAX_DETAILS]
    incidental = _topics(term for term in terms if term.is_incidental)
    return Said(_topics(terms) - refused, refused, incidental, details, tuple(terms))


def flag_value(parameter: Parameter, signature: Signature, said: Said) -> bool | None:
    """Returns what the sentence says of the feature that a boolean stands for, or None if it says nothing."""
    needed = _feature_terms(parameter.label.name_terms, signature)
    described = _feature_terms(parameter.label.description_terms, signature)
    wordings = [needed]
    if not any(map(_is_feature, needed)):
        # A description lists features as alternatives: "vegetarian or vegan dishes".
        wordings += [[term] for term in described] if any(map(_is_feature, described)) else [described]
    elif sum(map(_is_feature, described)) == 1 and described[0] in needed:
        wordings.append(described)  # `covered_parking`, "Has a garage"
    wanted, refused = said.wanted | opposites(said.refused), said.refused | opposites(said.wanted)
    for terms in filter(None, wordings):
        if all(not term.isdisjoint(wanted) for term in terms):
            return not parameter.negated
        if all(not term.isdisjoint(refused) for term in terms):
            return parameter.negated
    return None


def _feature_terms(terms: Sequence[Topics], signature: Signature) -> list[Topics]:
    """Returns the terms that a request must have: the listed features, or else all that are not about the tool."""
    telling = [term for term in terms if term.isdisjoint(signature.subject) and not term <= group("things")]
    features = [term for term in telling if _is_feature(term)]
    own = [term for term in telling if term.isdisjoint(signature.named)]
    return [term for term in features if "free" not in term] or features or own


def _is_feature(term: Topics) -> bool:
    return not term.isdisjoint(group("features", "diets"))


def match_details(
    details: Sequence[Detail], parameters: Sequence[Parameter], signature: Signature
) -> dict[Path, Detail]:
    """Returns the detail for each parameter that has one. Each goes to one parameter at most."""
    scored = [
        (-_score(detail, parameter, signature), not parameter.required, place, order)
        for order, detail in enumerate(details)
        for place, parameter in enumerate(parameters)
    ]
    matched: dict[Path, Detail] = {}
    used: set[str] = set()
    for negated_score, _, place, order in sorted(scored):
        detail, path = details[order], parameters[place].path
        if negated_score < 0 and path not in matched and not (detail.words and used.issuperset(detail.words)):
            matched[path] = detail
            used.update(detail.words)
    return matched


def detail_forms(detail: Detail, signature: Signature, language: Language) -> list[object]:
    """Returns the ways to write a detail, best first. A listed kind is written in the tool's language."""
    if not isinstance(detail.value, str):
        number = int(detail.value) if detail.value == int(detail.value) else detail.value
        return [number, str(number)]
    text, kind = detail.value, kind_of(detail.topic or "")
    tool_language = signature.language or language
    if kind and (tool_language != language or keys(text) in kind.suggested_by):
        text = kind.portuguese if tool_language == "pt" else kind.english
    return [text, [text]]


def _topics(terms: Iterable[SaidTerm]) -> Topics:
    return frozenset[str]().union(*(term.topics for term in terms))


def _score(detail: Detail, parameter: Parameter, signature: Signature) -> int:
    is_open_list = parameter.concept == "choice" and not parameter.values and not parameter.choices.avoids
    concept = "kind" if is_open_list else parameter.concept
    if concept == "currency":
        return _IN_NAME * (detail.roles == ("currency", _ENDS[parameter.side or "from"]))
    if detail.roles == ("money",):
        return _IN_NAME * (concept == "count" and signature.has("currency") and _is_first_count(parameter, signature))
    if concept == "rooms" and "bedroom" in detail.roles:
        return _RELATED
    if concept == "nights":
        return _RELATED * ("day" in detail.roles and "day" in parameter.label.named)
    if detail.follows and detail.follows.isdisjoint(signature.topics):
        return 0
    side = side_of(read_name(parameter.name)) if "zip" in detail.roles else None
    if side and _ENDS[side] not in detail.roles:
        return 0
    if concept == "area":
        key = place_key(parameter, signature)
        is_the_place = key == "area" and "place" in detail.roles and parameter.required
        is_the_country = "country" in detail.roles and "country" in parameter.label.topics and parameter.side != "from"
        return int(is_the_place or is_the_country or key in detail.roles)
    own_topics = parameter.label.topics if parameter.required else parameter.label.named
    # A listed kind is also the name of its kind: `country_name`, `drug_name`.
    is_named_kind = concept == "name" and detail.topic and own_topics & group("properties") & {*detail.roles}
    if concept != detail.aspect and not is_named_kind:
        return 0
    scores = (_role_score(role, detail, parameter, signature) for role in detail.roles)
    best = max((score - rank for rank, score in enumerate(scores) if score), default=0)
    if best and parameter.label.bound:
        return best + (1 if detail.is_ceiling == (parameter.label.bound == "max") else -1)
    return best


def _is_first_count(parameter: Parameter, signature: Signature) -> bool:
    return parameter is next(each for each in signature.parameters if each.concept == "count")


def _role_score(role: str, detail: Detail, parameter: Parameter, signature: Signature) -> int:
    label = parameter.label
    properties = group("roles") if detail.aspect == "name" else group("properties", "counted")
    if detail.aspect == "count":  # A `quality_level` may count stars.
        properties -= {"level"}
    own = (label.named & properties) or (label.topics & properties)
    if role == "title" or (role == "required title" and parameter.required):
        return _IN_TOOL * (not label.named & properties and (not own or bool(label.named & signature.subject)))
    if role in own:
        return _IN_NAME if role in label.named else _IN_DESCRIPTION
    if detail.aspect == "count" and role not in properties | group("things"):
        return _IN_NAME * (role in label.named) or _IN_DESCRIPTION * (role in label.topics and not own)
    if role in related(own):
        return _RELATED
    if own - {"genre", "specialty"}:
        return 0
    if role in label.topics:
        return _IN_NAME - 5 if role in label.named else _IN_DESCRIPTION - 5
    return _IN_TOOL * (
        detail.aspect != "count"
        and role in signature.subject
        and not label.things
        and (bool(own) or not label.own_terms)
    )

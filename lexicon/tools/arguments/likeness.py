"""Scores how well a fact's name says what a parameter is about: `directed_by` is like "Name of the director"."""

from lexicon.tools.arguments.labels import Label
from lexicon.tools.arguments.parameter import Parameter, Signature
from lexicon.vocabulary.topics import Topics, group, is_listed, related

_IN_NAME, _IN_DESCRIPTION, _RELATED = 4, 3, 2
_ASPECT_OF_CONCEPT = {"choice": "kind", "kind": "kind", "count": "count", "rooms": "count", "name": "name", "id": "id"}
_WORDS_FOR_A_KIND = frozenset({"genre", "cuisine", "specialty"})


def likeness(label: Label, parameter: Parameter, signature: Signature) -> int:
    """Returns 0 if the fact's label is about something else."""
    aspect = _ASPECT_OF_CONCEPT.get(parameter.concept or "")
    if not _have_one_aspect(label.aspect, aspect) or _is_the_other_limit(label, parameter, signature):
        return 0
    if label.own_terms:
        return _by_properties(label, parameter, aspect)
    return _by_things(label, parameter, signature, aspect)


def _have_one_aspect(of_fact: str | None, of_parameter: str | None) -> bool:
    """An enum may list names, as one of airlines does. An id is never anything else."""
    if "id" in (of_fact, of_parameter):
        return of_fact == of_parameter
    return None in (of_fact, of_parameter) or of_fact == of_parameter or (of_fact, of_parameter) == ("name", "kind")


def _is_the_other_limit(label: Label, parameter: Parameter, signature: Signature) -> bool:
    """A plain count goes to the lower limit, where a tool has both."""
    own = parameter.label
    if own.bound is None or label.bound:
        return own.bound not in (None, label.bound)
    others = (other.label for other in signature.parameters)
    return own.bound == "max" and any(other.bound == "min" and other.named == own.named for other in others)


def _by_properties(label: Label, parameter: Parameter, aspect: str | None) -> int:
    points = {term: _closeness(term, parameter) for term in label.own_terms}
    # The listed words carry a name: in `good_for_kids` and `free_entry`, the others only explain them.
    carrying = [term for term in points if is_listed(term)] or list(points)
    if 2 * sum(points[term] > 0 for term in carrying) >= len(carrying):
        has_more = any(term.isdisjoint(label.topics) for term in parameter.label.own_terms)
        return 2 * sum(points.values()) + _closeness(label.things, parameter) - has_more
    # `genre` fits "Type of the movie", which names no property of its own.
    is_bare_kind = aspect == "kind" and _is_bare(parameter)
    return int(is_bare_kind and label.topics - label.things <= _WORDS_FOR_A_KIND)


def _by_things(label: Label, parameter: Parameter, signature: Signature, aspect: str | None) -> int:
    """Scores a name such as `type` or `movie_name`, which has only an aspect and a thing."""
    shared = _closeness(label.things, parameter)
    if aspect is None or (label.aspect is None and not shared):
        return 0
    # "Name of the director of the movie" is not the movie's name.
    if aspect != "kind" and not _is_bare(parameter):
        return 0
    is_about_the_tool = not parameter.label.things and not label.things.isdisjoint(signature.subject)
    if label.things and not (shared or is_about_the_tool):
        return 0
    has_no_role = aspect == "name" and parameter.label.topics.isdisjoint(group("roles"))
    return 2 + 2 * shared + _is_bare(parameter) + _IN_NAME * has_no_role


def _is_bare(parameter: Parameter) -> bool:
    """Returns whether its name or its description names no more than a thing."""
    label = parameter.label
    properties = group("roles", "counted", "properties")
    described = frozenset[str]().union(*label.description_terms)
    is_bare_name = not label.own_terms and (bool(label.named) or described.isdisjoint(properties))
    return is_bare_name or (described.isdisjoint(properties) and not described.isdisjoint(group("things")))


def _closeness(topics: Topics, parameter: Parameter) -> int:
    if not topics.isdisjoint(parameter.label.named):
        return _IN_NAME
    if not topics.isdisjoint(parameter.label.topics):
        return _IN_DESCRIPTION
    return 0 if related(topics).isdisjoint(parameter.label.topics) else _RELATED

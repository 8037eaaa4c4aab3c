"""Finds the entities for one part of a request: by its head words, its domains, its tags or its other words."""

from collections import Counter
from collections.abc import Iterable, Sequence, Set

from lexicon.sentences.request import Part
from lexicon.tools.offer import Offer
from lexicon.vocabulary.domains import Domain, are_interchangeable, tags_of_trades
from lexicon.vocabulary.vocabulary import Vocabulary
from lexicon.words.normalize import keys
from lexicon.words.stems import is_light, same_meanings, stems
from orchestrator.records.entity import Entity
from orchestrator.registry.index import EntityIndex, Field

Forms = list[frozenset[str]]
"""The ways to say one word. Each is a set of stems, since a translation may be a phrase."""


def find_entities(part: Part, request_text: str, index: EntityIndex) -> list[Entity]:
    """Returns the enabled entities that offer what the part asks for."""
    by_head = _by_words(part.head, "subject", index)
    # What is only suggested gives way to an entity that uses the very word.
    domains = part.domains or (() if by_head else part.likely_domains)
    by_subject = _by_other_domains(domains, part.tags, index)
    is_within_tags = bool(part.domains) and not set(part.domains[0].tags).isdisjoint(part.tags)
    if is_within_tags or not by_subject:
        by_subject = _unique([*_by_tags(part, request_text, index), *by_subject])
    if not by_subject:
        return by_head or _by_any_words(part, index) or _by_words(part.words, "any_word", index, fewest=2)
    ids = {entity.id for entity in by_subject}
    in_both = [entity for entity in by_head if entity.id in ids]
    if in_both:
        return by_subject if part.tags else in_both
    in_trade = [entity for entity in by_head if _is_of_a_trade_named(entity, part, index)]
    if in_trade:
        return in_trade
    if part.is_guessed and not part.domains:
        # A guess gives way to an entity that has most of the very words, if only in a description.
        by_details = _by_words(part.head, "any_word", index, at_least=0.5)
        return _of_unknown_domain(by_head or by_details, index) or by_subject
    return _of_unknown_domain(by_head, index) or by_subject


def word_forms(words: Iterable[str], vocabulary: Vocabulary) -> list[Forms]:
    """Returns the forms of each word that is telling enough to choose by."""
    telling = [word for word in dict.fromkeys(words) if not all(map(is_light, stems(keys(word))))]
    variants = ([frozenset(stems(variant.split())) for variant in vocabulary.variants(word)] for word in telling)
    return [list(filter(None, forms)) for forms in variants]


def count_matches(words: Sequence[Forms], own_stems: Set[str]) -> int:
    return sum(any(form <= own_stems for form in forms) for forms in words)


def _of_unknown_domain(entities: Iterable[Entity], index: EntityIndex) -> list[Entity]:
    """An entity in a known domain is found by that, and not by a word that it happens to use."""
    return [entity for entity in entities if not index.profile(entity).offer.is_of_known_domain]


def _is_of_a_trade_named(entity: Entity, part: Part, index: EntityIndex) -> bool:
    """Tells whether a head word names the entity's trade, as "a deep clean for my house" does a cleaner's."""
    trades = (domain.name for domain in index.profile(entity).offer.domains if tags_of_trades() & {*domain.tags})
    trade_stems = {stem for name in trades for stem in stems(keys(name))[-1:]}
    return count_matches(word_forms(part.head, index.vocabulary), trade_stems) > 0


def _by_other_domains(domains: Sequence[Domain], tags: Sequence[str], index: EntityIndex) -> list[Entity]:
    """Returns the entities in a domain that the part's tags do not cover: "an apartment" is no hotel room."""
    others = [domain for domain in domains if set(domain.tags).isdisjoint(tags)]
    their_tags = {tag for domain in others for tag in domain.tags}
    return _unique([*_in_domains(others, index), *_generalists(their_tags, index)])


def _by_tags(part: Part, request_text: str, index: EntityIndex) -> list[Entity]:
    """Returns those whose record has one of the part's tags, and then those whose own words imply one."""
    served = list(dict.fromkeys(served for tag in part.tags for served in index.vocabulary.widen(tag)))
    tagged = _unique(entity for tag in served for entity in index.tagged(tag) if entity.enabled)
    declared = _without_other_trades(tagged, part, index)
    if not part.domains and not (declared and part.words):
        # Nothing finer than the tag was asked for, so whoever declares that very tag is taken at their word.
        declared = _unique([*declared, *(entity for entity in tagged if not set(entity.tags).isdisjoint(part.tags))])
    if declared and not index.has_untagged:
        return declared
    implied = [entity for entity in _by_implied_tags(part, request_text, index) if not (declared and entity.tags)]
    return _unique([*declared, *implied])


def _by_implied_tags(part: Part, request_text: str, index: EntityIndex) -> list[Entity]:
    """Of the entities whose words imply the part's tags, prefers those in its domain, and then those with its words."""
    domains = [domain for domain in part.domains or part.likely_domains if not set(domain.tags).isdisjoint(part.tags)]
    in_domain = _in_domains(domains, index)
    generalists = _generalists({tag for domain in domains for tag in domain.tags}, index)
    if in_domain or (generalists and part.domains):
        return _unique([*in_domain, *generalists])

    candidates = _without_other_trades(_implying(part.tags, index), part, index)
    is_specific = bool(index.vocabulary.tags_in(part.query))
    narrowing = word_forms([part.query] if is_specific else part.head, index.vocabulary)
    narrowing += [[frozenset([meaning])] for meaning in same_meanings(keys(request_text), "ways to travel")]
    specialists = [entity for entity in candidates if count_matches(narrowing, index.profile(entity).offer.stems)]
    if specialists:
        return specialists
    describing = _of_unknown_domain(_by_words([part.query], "any_word", index), index) if is_specific else []
    untagged = [entity for entity in describing if not (entity.tags or index.profile(entity).offer.tags)]
    if untagged:
        return _unique([*untagged, *_generalists(part.tags, index)])
    if part.domains or is_specific:
        # Nobody names the very thing, so those are asked who may have it among much else.
        broad = [entity for entity in candidates if _has_broad_offer(entity, index)]
        return _unique([*_generalists(part.tags, index), *broad]) or candidates
    widened = _implying([served for tag in part.tags for served in index.vocabulary.widen(tag)[1:]], index)
    return _unique([*candidates, *(entity for entity in widened if _has_broad_offer(entity, index))])


def _without_other_trades(entities: Sequence[Entity], part: Part, index: EntityIndex) -> list[Entity]:
    """Leaves out an airline where a bus is asked for, a catalogue of songs where an outing is, and the like."""
    served = {served for tag in part.tags for served in index.vocabulary.widen(tag)}
    offers = {entity.id: index.profile(entity).offer for entity in entities}
    likely = [domain for domain in part.likely_domains if any(domain in offer.domains for offer in offers.values())]
    domains = [*part.domains, *likely]
    if not served.intersection(tag for domain in domains for tag in domain.tags) and are_interchangeable(part.tags):
        return list(entities)
    words = word_forms(part.words, index.vocabulary)

    def is_another_trade(offer: Offer) -> bool:
        is_named = not domains and count_matches(words, offer.stems) > 0
        return offer.is_only_about_others(domains, served) and not is_named

    return [entity for entity in entities if not is_another_trade(offers[entity.id])]


def _generalists(tags: Iterable[str], index: EntityIndex) -> list[Entity]:
    """Returns those that offer one of the tags as a whole, such as "accommodation" or "events"."""
    found = []
    for tag in sorted(tags):
        for entity in _implying([tag], index):
            offer = index.profile(entity).offer
            if tag in offer.whole_tags and not offer.is_only_about_others((), [tag]):
                found.append(entity)
    return _unique(found)


def _has_broad_offer(entity: Entity, index: EntityIndex) -> bool:
    """Tells a concert hall or a cinema, which may be an outing, from a catalogue of songs or of films."""
    offer = index.profile(entity).offer
    return "event" in offer.tags or any(not domain.is_narrow for domain in offer.domains)


def _by_any_words(part: Part, index: EntityIndex) -> list[Entity]:
    """Returns those with half of the head words, or else of all the words, anywhere in their texts."""
    by_head = _by_words(part.head, "any_word", index, at_least=0.5)
    if by_head or (part.domains and not part.tags):
        return by_head
    return _by_words([part.query] if part.tags else part.words, "any_word", index, at_least=0.5)


def _by_words(
    words: Sequence[str], field: Field, index: EntityIndex, *, at_least: float = 0, fewest: int = 1
) -> list[Entity]:
    """Returns those with over half as many of the words as the best one has, `at_least` that share and the `fewest`."""
    sought = word_forms(words, index.vocabulary)
    counts = Counter[str]()
    for forms in sought:
        counts.update({id for form in forms for id in _having_all(form, field, index)})
    best = max(counts.values(), default=0)
    near_best = (
        id for id, count in counts.items() if 2 * count > best and count >= max(fewest, at_least * len(sought))
    )
    return sorted(index.in_file_order(index.entities[id] for id in near_best), key=lambda entity: -counts[entity.id])


def _having_all(form: Set[str], field: Field, index: EntityIndex) -> Iterable[str]:
    rarest, *others = sorted((index.find(field, stem) for stem in form), key=len)
    return (id for id in rarest if all(id in other for other in others))


def _in_domains(domains: Iterable[Domain], index: EntityIndex) -> list[Entity]:
    return index.in_file_order(_unique(entity for domain in domains for entity in index.in_domain(domain).values()))


def _implying(tags: Iterable[str], index: EntityIndex) -> list[Entity]:
    return index.in_file_order(_unique(entity for tag in tags for entity in index.find("implied_tag", tag).values()))


def _unique(entities: Iterable[Entity]) -> list[Entity]:
    return list({entity.id: entity for entity in entities}.values())

"""Advises an author on what to change in a server, and on the hints that would help without changing it."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from statistics import median
from typing import Any, NamedTuple

from lexicon.tools.arguments import Parameter
from lexicon.tools.effect import Effect
from lexicon.tools.offer import Offer
from orchestrator.client import EntityTool
from orchestrator.parsing.item import side_lists
from orchestrator.parsing.reply import ParsedReply
from orchestrator.records.entity import Entity
from orchestrator.records.hints import ToolHints
from orchestrator.tools.policies import classify_tool, may_offer_booking

_MAX_UNCLEAR_TOOLS_NAMED = 5
_MAX_DEPTH = 4
_MAX_PATH_LENGTH = 100
_LEAST_MEDIAN_IN_CENTS = 1000
_JSON_OPENING = re.compile(r'[\[{][\[{\s]*"')
_FIELD_ADVICE = {
    "price": "a price (`price` or `preco`), so that they can be compared and fitted into a budget",
    "area": "an area (`area` or `bairro`), so that they rank first nearby and combine with neighbours",
    "id": "an `id`, so that a follow-up call can name one",
}


@dataclass(slots=True)
class Trial:
    """One storefront under the check."""

    tool: EntityTool
    parameters: Sequence[Parameter]
    arguments: dict[str, Any]
    missing: Sequence[Parameter]
    is_overruled: bool
    """It seems to write, and is a storefront only by a hint. A check does not call it on an author's word."""
    reply: ParsedReply | None = None
    payloads: Sequence[object] = field(default_factory=list)


class Suggestions(NamedTuple):
    hints: dict[str, ToolHints]
    """The entity's own hints, with the suggested ones added."""
    explanations: list[str]


def advise(entity: Entity, tools: Sequence[EntityTool], trials: Sequence[Trial]) -> Iterator[str]:
    replies = [(trial.tool.name, trial.reply) for trial in trials if trial.reply]
    aside = side_lists([reply.items for _, reply in replies])
    for position, (name, reply) in enumerate(replies):
        if position not in aside:
            yield from _reply_advice(name, reply)
    for trial in trials:
        if trial.is_overruled:
            yield f"{trial.tool.name} seems to change something, yet a hint has the city call it unasked. Make sure."
    if trials and not any(parameter.concept for trial in trials for parameter in trial.parameters):
        yield (
            "No storefront takes a filter that the city can fill, so it filters your whole list itself. "
            "If the list is long, add optional parameters such as query, people, maxPrice, date and area."
        )
    if not any(may_offer_booking(entity, tool) for tool in tools):
        yield "No tool books, orders or enrols. With one, such as book_table, answers offer it as the next step."
    unclear = [tool.name for tool in tools if classify_tool(entity, tool).effect is Effect.UNKNOWN]
    if unclear:
        yield (
            f"The city cannot tell what these do, so it never calls them unasked: "
            f"{', '.join(unclear[:_MAX_UNCLEAR_TOOLS_NAMED])}. If one only shows what is public, start its description "
            'with a verb such as "Lists", or give it the hint {"storefront": true}.'
        )


def suggest_hints(entity: Entity, trials: Sequence[Trial], offer: Offer) -> Suggestions:
    suggestions = Suggestions(dict(entity.hints), [])
    for trial in trials:
        name = trial.tool.name
        for hint, reason in _guesses(trial, entity.hints_for(name), offer):
            own = suggestions.hints.get(name, ToolHints())
            suggestions.hints[name] = own.over(ToolHints.model_validate(hint))
            suggestions.explanations.append(f"{name}: if {reason}, give it the hint {json.dumps(hint)}.")
    return suggestions


def _reply_advice(name: str, reply: ParsedReply) -> Iterator[str]:
    if reply.error:
        yield f"{name} failed when called with no arguments, which is how the city may call it."
    elif reply.text and reply.items:
        yield f"{name} answers in a written list. The city reads it, but JSON is read more surely."
    elif reply.text and _JSON_OPENING.match(reply.text):
        yield f"{name} answers in JSON that holds no named items. If it lists what you offer, give each a `name`."
    elif reply.text:
        yield f"{name} answers in prose, which cannot be ranked or combined. Return a JSON list of named items."
    elif not reply.items:
        yield f"{name} returned no items when called with no arguments. With no filter, return the whole catalogue."
    for item_field, advice in _FIELD_ADVICE.items():
        lacking = sum(getattr(item, item_field) is None for item in reply.items)
        if lacking:
            yield f"{name}: give its items {advice}; it is missing from {lacking} of {len(reply.items)}."


def _guesses(trial: Trial, given: ToolHints, offer: Offer) -> Iterator[tuple[dict[str, Any], str]]:
    """Yields each hint that may be lacking, with the condition on which it is right."""
    for parameter in trial.missing:
        example = _example_of(parameter)
        if example is not None and len(parameter.path) == 1:
            yield {"arguments": {parameter.name: example}}, f"visitors need not be asked for {parameter.name[:60]}"
    if trial.reply is None or trial.reply.error:
        return
    items = trial.reply.items
    fields = _guess_fields(trial.payloads) if not items and not given.fields else None
    if fields:
        yield {"fields": fields}, "these are the paths to an item's fields"
    prices = [item.price for item in items if item.price]
    if prices and given.price_in is None and _look_like_cents(prices):
        yield {"priceIn": "cents"}, f"a price of {prices[0]:.0f} means {prices[0] / 100:.2f}"
    unit = _usual_price_unit(offer)
    if prices and unit and given.price_unit is None and all(item.price_unit == "person" for item in items):
        yield {"priceUnit": unit}, f"its prices are by the {unit}, and not by the person"


def _example_of(parameter: Parameter) -> object:
    """Returns the schema's own value for a parameter that no visitor would know how to answer."""
    choices = next(iter(parameter.said("enum")), None)
    is_a_switch = parameter.name in ("type", "action", "mode", "format", "operation")
    values = choices if is_a_switch or parameter.concept is None else None
    if values is None and parameter.concept is None:
        values = next(iter(parameter.said("examples")), None)
    is_short = isinstance(values, list) and values and len(json.dumps(values[0])) < _MAX_PATH_LENGTH
    return values[0] if is_short and isinstance(values, list) else None


def _look_like_cents(prices: Sequence[float]) -> bool:
    return all(price % 5 == 0 or price % 100 == 99 for price in prices) and median(prices) >= _LEAST_MEDIAN_IN_CENTS


def _usual_price_unit(offer: Offer) -> str | None:
    if offer.tags == ("lodging",):
        return "night"
    return "day" if {domain.name for domain in offer.domains} == {"car hire"} else None


def _guess_fields(payloads: Sequence[object]) -> dict[str, str]:
    """Takes the first text of the first row for its name, and the first number for its price."""
    leaves = list(_leaves(_first_row(list(payloads), _MAX_DEPTH), "", _MAX_DEPTH))
    name = next((path for path, value in leaves if isinstance(value, str)), None)
    price = next((path for path, value in leaves if type(value) in (int, float)), None)
    if name is None:
        return {}
    return {"name": name, "price": price} if price else {"name": name}


def _first_row(payloads: list[object], depth: int) -> object:
    """Returns the first object of the shallowest list of objects."""
    lists = (one for one in payloads if isinstance(one, list) and one and isinstance(one[0], dict))
    rows = next(lists, None)
    if rows or not depth:
        return rows[0] if rows else None
    return _first_row([child for one in payloads if isinstance(one, dict) for child in one.values()], depth - 1)


def _leaves(node: object, path: str, depth: int) -> Iterator[tuple[str, object]]:
    if not isinstance(node, dict):
        if 0 < len(path) <= _MAX_PATH_LENGTH:
            yield path, node
    elif depth:
        for key, child in node.items():
            yield from _leaves(child, f"{path}.{key}" if path else key, depth - 1)

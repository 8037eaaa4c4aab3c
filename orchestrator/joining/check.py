"""An entity as the city would see it: its storefronts, what a request sends them, and how their replies are read.

Only storefronts are called, with no arguments, and a sample that fails is advice rather than a refusal.
"""

import asyncio
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from lexicon.tools.arguments import Parameter
from lexicon.vocabulary.vocabulary import Vocabulary
from orchestrator.city import Locale
from orchestrator.client import EntityClient, EntityError, EntityTool
from orchestrator.errors import CityError
from orchestrator.parsing.item import side_lists
from orchestrator.parsing.reply import ParsedReply, read_reply
from orchestrator.records.entity import Entity
from orchestrator.tools.analysis import ToolAnalysis, analyze_tool, classify_tool

MAX_EXAMINED = 20
MAX_SAMPLES = 5
ITEMS_SHOWN = 3
REASONS_SHOWN = 40

_JSON_OPENING = re.compile(r'[\[{][\[{\s]*"')
_FIELD_ADVICE = {
    "price": "a price (`price` or `preco`), so that they can be compared and fitted into a budget",
    "area": "an area (`area` or `bairro`), so that they rank first nearby and combine with neighbours",
    "id": "an `id`, so that a follow-up call can name one",
}


@dataclass(frozen=True, slots=True)
class ToolReport:
    name: str
    storefront: bool
    reason: str
    books: bool
    parameters: tuple[Parameter, ...]
    sample: ParsedReply | None

    def as_json(self) -> dict[str, Any]:
        view: dict[str, Any] = {"name": self.name, "storefront": self.storefront, "reason": self.reason}
        if self.storefront:
            view["parameters"] = [
                {"name": parameter.name, "slot": _slot_of(parameter), "reason": parameter.reason}
                for parameter in self.parameters
            ]
        else:
            view["action"] = self.books
        if sample := self.sample:
            items = [item.as_json() for item in sample.items[:ITEMS_SHOWN]]
            view["sample"] = {"count": len(sample.items), "items": items, "text": sample.text, "error": sample.error}
        return view


@dataclass(frozen=True, slots=True)
class Report:
    tools: tuple[ToolReport, ...]
    advice: tuple[str, ...]

    @property
    def storefronts(self) -> list[str]:
        return [tool.name for tool in self.tools if tool.storefront]

    def as_json(self) -> dict[str, Any]:
        tools = [tool.as_json() for tool in self.tools]
        return {"storefront": self.storefronts, "advice": list(self.advice), "tools": tools}


async def inspect(client: EntityClient, entity: Entity, vocabulary: Vocabulary, locale: Locale) -> Report:
    """Refuses an entity that cannot be reached, or that has no storefront."""
    deadline = client.deadline()
    tools = await client.tools(entity, fresh=True, deadline=deadline)
    examined = require_storefront(tools)[:MAX_EXAMINED]
    sampled = examined[:MAX_SAMPLES]

    async def sample(name: str) -> ParsedReply:
        try:
            result = await client.call(entity, name, {}, repeatable=True, deadline=deadline)
        except EntityError as error:
            return ParsedReply(error=str(error))
        return read_reply(result, vocabulary, today=locale.today(), currency=locale.currency)

    samples = dict(zip(sampled, await asyncio.gather(*map(sample, sampled)), strict=True))
    reports = tuple(
        _report(analyze_tool(tool, vocabulary), tool.name in examined, samples.get(tool.name)) for tool in tools
    )
    return Report(reports, tuple(_advice(reports)))


def require_storefront(tools: Sequence[EntityTool]) -> list[str]:
    """The storefronts' names, or a refusal that says of each tool why it is not one."""
    verdicts = {tool.name: classify_tool(tool) for tool in tools}
    if storefronts := [name for name, verdict in verdicts.items() if verdict.storefront]:
        return storefronts
    reasons = [f"- {name}: {verdict.reason}" for name, verdict in verdicts.items()]
    if len(reasons) > REASONS_SHOWN:
        reasons[REASONS_SHOWN:] = [f"- and {len(reasons) - REASONS_SHOWN} more"]
    opening = (
        "No tool is a storefront, so the city would have nothing to show. Add a read-only tool with a catalogue name, "
        "such as search_dishes or listar_servicos, and no required argument."
    )
    raise CityError("no_storefront", "\n".join([opening, *(reasons or ["The server lists no well-formed tool."])]))


def _slot_of(parameter: Parameter) -> str | None:
    """What a request would put in a parameter, by the name that a plan gives it."""
    return "maxPricePerPerson" if parameter.concept == "max_price" else parameter.concept


def _report(tool: ToolAnalysis, examined: bool, sample: ParsedReply | None) -> ToolReport:
    parameters = tool.signature.parameters if examined else ()
    return ToolReport(tool.name, tool.verdict.storefront, tool.verdict.reason, tool.books, parameters, sample)


def _advice(tools: Sequence[ToolReport]) -> Iterator[str]:
    samples = [(tool.name, tool.sample) for tool in tools if tool.sample]
    aside = side_lists([sample.items for _, sample in samples])
    for at, (name, sample) in enumerate(samples):
        if at not in aside:
            yield from _sample_advice(name, sample)
    if not any(parameter.concept for tool in tools for parameter in tool.parameters):
        yield (
            "No storefront takes a filter that the city can fill, so it filters your whole list itself. "
            "If the list is long, add optional parameters such as query, people, maxPrice, date and area."
        )
    if not any(tool.books for tool in tools):
        yield "No tool books, orders or enrols. With one, such as book_table, answers offer it as the next step."


def _sample_advice(name: str, sample: ParsedReply) -> Iterator[str]:
    if sample.error:
        yield f"{name} failed when called with no arguments, which is how the city may call it."
    elif sample.text and _JSON_OPENING.match(sample.text):
        yield f"{name} answers in JSON that holds no named items. If it lists what you offer, give each a `name`."
    elif sample.text:
        yield f"{name} answers in prose, which cannot be ranked or combined. Return a JSON list of named items."
    elif not sample.items:
        yield f"{name} returned no items when called with no arguments. With no filter, return the whole catalogue."
    for field, advice in _FIELD_ADVICE.items():
        if lacking := sum(getattr(item, field) is None for item in sample.items):
            yield f"{name}: give its items {advice}; it is missing from {lacking} of {len(sample.items)}."

"""Shows an entity as the city would see it: its storefronts, what a request sends them, and how replies are read.

Only storefronts that need no value from a visitor are called, and a sample that fails is advice rather than a refusal.
"""

import asyncio
from collections.abc import Mapping, Sequence

from lexicon.sentences.request import Request
from lexicon.tools.arguments import Parameter
from lexicon.tools.arguments.binding import arguments_of, missing_of
from lexicon.tools.arguments.fill import FillOptions, fill_arguments
from lexicon.tools.effect import Effect
from lexicon.vocabulary.vocabulary import Vocabulary
from orchestrator.city import Locale
from orchestrator.client import EntityClient, EntityError, EntityTool
from orchestrator.errors import CityError
from orchestrator.joining.advice import Trial, advise, suggest_hints
from orchestrator.joining.report import ParameterReport, Report, Sample, ToolReport
from orchestrator.parsing.payloads import json_payloads
from orchestrator.parsing.reply import ParsedReply, read_reply
from orchestrator.records.entity import Entity
from orchestrator.records.hints import require_known_tools
from orchestrator.registry.profile import Profile
from orchestrator.tools.analysis import analyze_tool
from orchestrator.tools.policies import classify_tool, classify_unhinted, is_storefront, may_offer_booking
from orchestrator.tools.summary import summarize

MAX_EXAMINED = 20
MAX_SAMPLES = 5
ITEMS_SHOWN = 3
REASONS_SHOWN = 40


async def check_entity(client: EntityClient, entity: Entity, vocabulary: Vocabulary, locale: Locale) -> Report:
    """Refuses an entity that cannot be reached, or that a visitor could do nothing with."""
    deadline = client.deadline()
    tools = await client.tools(entity, fresh=True, deadline=deadline)
    require_usable(entity, tools)
    storefronts = [tool for tool in tools if is_storefront(entity, tool)]
    trials = {tool.name: _prepare(entity, tool, vocabulary, locale) for tool in storefronts[:MAX_EXAMINED]}

    async def sample(trial: Trial) -> None:
        try:
            result = await client.call(entity, trial.tool.name, trial.arguments, repeatable=True, deadline=deadline)
        except EntityError as error:
            trial.reply = ParsedReply(error=str(error))
            return
        hints = entity.hints_for(trial.tool.name)
        trial.reply = read_reply(result, vocabulary, today=locale.today(), currency=locale.currency, hints=hints)
        trial.payloads = json_payloads(result)

    ready = [trial for trial in trials.values() if not trial.missing and not trial.is_overruled]
    await asyncio.gather(*map(sample, ready[:MAX_SAMPLES]))

    profile = Profile(entity, summarize(entity, tools), vocabulary)
    tags = entity.tags or profile.proposed_tags
    suggestions = suggest_hints(entity, list(trials.values()), profile.offer)
    return Report(
        storefront=[tool.name for tool in storefronts],
        tags=list(tags),
        hints=suggestions.hints,
        advice=[*advise(entity, tools, list(trials.values())), *suggestions.explanations],
        tools=[_tool_report(entity, tool, trials) for tool in tools],
    )


def require_usable(entity: Entity, tools: Sequence[EntityTool]) -> None:
    """Refuses a server with neither a storefront nor a booking tool, and says of each tool why it is not one."""
    require_known_tools(entity.hints, [tool.name for tool in tools])
    if any(is_storefront(entity, tool) or may_offer_booking(entity, tool) for tool in tools):
        return
    classified = {tool.name: classify_tool(entity, tool) for tool in tools}
    lines = [
        "No tool is a storefront or takes a visitor's booking, so the city would have nothing to offer. "
        "Add a public look-up, such as search_dishes or listar_servicos, or a tool such as book_table."
    ]
    lines += [f"- {name}: {one.reason}" for name, one in list(classified.items())[:REASONS_SHOWN]]
    if len(tools) > REASONS_SHOWN:
        lines.append(f"- and {len(tools) - REASONS_SHOWN} more")
    if tools:
        lines.append('If one of them only shows what is public, give the hint {"ITS_NAME": {"storefront": true}}.')
    else:
        lines.append("The server lists no well-formed tool.")
    unclear = [name for name, one in classified.items() if one.effect is Effect.UNKNOWN][:REASONS_SHOWN]
    raise CityError("no_storefront", "\n".join(lines), hints={name: {"storefront": True} for name in unclear})


def _prepare(entity: Entity, tool: EntityTool, vocabulary: Vocabulary, locale: Locale) -> Trial:
    """Fills a storefront's arguments from its hints and defaults alone."""
    signature = analyze_tool(tool, vocabulary).signature
    options = FillOptions(locale.currency, locale.timezone, fixed=entity.hints_for(tool.name).arguments)
    bindings = fill_arguments(signature, Request(""), None, options)
    return Trial(
        tool,
        signature.parameters,
        arguments_of(bindings),
        missing=[binding.parameter for binding in missing_of(bindings)],
        is_overruled=classify_unhinted(entity, tool).effect not in (Effect.LOOKS_UP, Effect.UNKNOWN),
    )


def _tool_report(entity: Entity, tool: EntityTool, trials: Mapping[str, Trial]) -> ToolReport:
    classification = classify_tool(entity, tool)
    report = ToolReport(name=tool.name, storefront=classification.storefront, reason=classification.reason)
    trial = trials.get(tool.name)
    if not classification.storefront:
        report.action = may_offer_booking(entity, tool)
    elif trial is None:
        report.parameters = []
    else:
        report.parameters = [_parameter_report(parameter) for parameter in trial.parameters]
        report.missing = [parameter.name for parameter in trial.missing] or None
        report.sample = _sample(trial.reply) if trial.reply else None
    return report


def _parameter_report(parameter: Parameter) -> ParameterReport:
    slot = "maxPricePerPerson" if parameter.concept == "max_price" else parameter.concept
    return ParameterReport(name=parameter.name, slot=slot, reason=parameter.reason, required=parameter.required)


def _sample(reply: ParsedReply) -> Sample:
    items = [item.as_json() for item in reply.items[:ITEMS_SHOWN]]
    return Sample(count=len(reply.items), items=items, text=reply.text, error=reply.error)

"""One request from sentence to answer. Each entity goes at its own pace, and all share one deadline."""

import asyncio
import time
from collections.abc import Set
from dataclasses import dataclass, field
from functools import partial

from lexicon.sentences.request import Part, Request
from orchestrator.city import City
from orchestrator.errors import CityError
from orchestrator.execute import ReadReply, StepOutcome, run_step
from orchestrator.parsing.reply import read_reply
from orchestrator.phrases import Skip
from orchestrator.planning.query import Question, understand
from orchestrator.planning.select_entities import (
    MAX_CALLED,
    Choice,
    Chosen,
    by_own_words,
    choose,
    choose_only,
    needs_own_words,
)
from orchestrator.planning.steps import EntityPlan, Planner, Step
from orchestrator.records.entity import Entity
from orchestrator.registry.index import EntityIndex
from orchestrator.results.combinations import Combination
from orchestrator.results.merge import Merger, Result
from orchestrator.tools.analysis import analyze_tool


@dataclass(slots=True)
class Answer:
    request: Request
    directory: EntityIndex
    warnings: tuple[str, ...]
    skipped: dict[str, Skip]
    steps: list[Step] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)
    combinations: list[Combination] = field(default_factory=list)
    alternatives: bool = False
    """Nothing with the asked words and time could be combined, so the combinations hold other items."""
    unmatched: list[str] = field(default_factory=list)
    lacking: list[Part] = field(default_factory=list)


async def answer(city: City, question: Question, *, run: bool) -> Answer:
    """Without `run`, only the plan: tools are listed, and none is called."""
    directory, warnings = await city.directory()
    today, currency = question.today or city.locale.today(), city.locale.currency
    request = understand(question, directory, today=today, currency=currency)
    resident = await city.residents.get(question.resident_id, priority=True) if question.resident_id else None
    only = await city.registry.enabled(question.entity_id) if question.entity_id else None

    deadline = city.client.deadline()
    choice = choose_only(only, request, directory) if only else await _choose(city, request, directory, deadline)
    read = partial(
        read_reply, vocabulary=directory.vocabulary, today=today, currency=currency, asked=request.slots.date
    )
    planner = Planner(request, directory.vocabulary, currency)
    visits = await asyncio.gather(
        *(_visit(city, chosen, planner, read if run else None, deadline) for chosen in choice.chosen)
    )

    found = Answer(request, directory, warnings, choice.skipped)
    merger = Merger(request, resident, directory, limit=question.limit, today=today)
    for chosen, (visit, outcomes) in zip(choice.chosen, visits, strict=True):
        found.steps += visit.steps
        if visit.skipped:
            found.skipped[chosen.entity.id] = visit.skipped
        if run and visit.steps:
            found.results += merger.add(visit, outcomes)
        elif run:
            found.results += [Result(chosen.entity, None, failure) for failure in outcomes]
        elif outcomes:
            found.skipped[chosen.entity.id] = Skip("unlisted", outcomes[0].error)
    if run:
        found.combinations, found.alternatives = merger.combinations(currency)
        found.unmatched, found.lacking = merger.unmatched(), merger.lacking()
    return found


async def _visit(
    city: City, chosen: Chosen, planner: Planner, read: ReadReply | None, deadline: float
) -> tuple[EntityPlan, list[StepOutcome]]:
    """An outcome for each step, or one failure and no steps."""
    started = time.perf_counter()
    try:
        tools = await city.client.tools(chosen.entity, deadline=deadline)
    except CityError as error:
        return EntityPlan(), [StepOutcome.failing(error, started)]
    visit = planner.visit(chosen, tools)
    if read is None:
        return visit, []
    return visit, await asyncio.gather(*(run_step(step, city.client, read, deadline) for step in visit.steps))


async def _choose(city: City, request: Request, directory: EntityIndex, deadline: float) -> Choice:
    def tool_words(entity: Entity) -> Set[str]:
        analyses = (analyze_tool(tool, directory.vocabulary) for tool in city.client.known_tools(entity) or ())
        return frozenset().union(*(tool.words for tool in analyses if tool.verdict.storefront))

    if needs_own_words(request, directory):
        # Some entity already looks right, or the others get longer; either way most of the time is left for calling.
        hopeful = any(by_own_words(part, directory, tool_words) for part in request.parts)
        patience = (deadline - asyncio.get_running_loop().time()) / (8 if hopeful else 3)
        await _learn_tools(city, directory, patience)
    return choose(request, directory, tool_words)


_learning: set[asyncio.Task[object]] = set()


async def _learn_tools(city: City, directory: EntityIndex, patience: float) -> None:
    """Lists some of the tools not yet known. A listing that we stop waiting for still fills the cache."""
    unknown = [entity for entity in directory.enabled if city.client.known_tools(entity) is None]
    listings = [asyncio.create_task(city.client.tools(entity)) for entity in unknown[:MAX_CALLED]]
    for listing in listings:
        _learning.add(listing)
        listing.add_done_callback(_forget)
    if listings:
        await asyncio.wait(listings, timeout=patience)


def _forget(listing: asyncio.Task[object]) -> None:
    _learning.discard(listing)
    if not listing.cancelled():
        listing.exception()  # Reported if the entity is chosen; otherwise it is nobody's business.

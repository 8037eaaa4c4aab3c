"""Takes one request from sentence to answer: query → plan → replies → items → combinations → answer.

Each entity goes at its own pace from its tool list to its replies, and all share one deadline.
"""

import asyncio
import datetime as dt
import time
from collections.abc import Callable, Coroutine, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from orchestrator.city import City
from orchestrator.client import shared_reply_budget
from orchestrator.errors import CityError
from orchestrator.execute import StepReply, StepRunner
from orchestrator.phrases import Skip
from orchestrator.plan import Failure, Plan, PlannedEntity, Query, milliseconds_since
from orchestrator.planning.preferences import with_preferences
from orchestrator.planning.query import Question, understand
from orchestrator.planning.select_entities import Choice, Chosen, choose_only, select_entities
from orchestrator.planning.steps import Planner

if TYPE_CHECKING:
    from orchestrator.answer.answer import Answer

T = TypeVar("T")


async def plan(city: City, question: Question) -> Plan:
    """Works out what would be called, and with what. Tools are listed, and none is called."""
    query = await _read_query(city, question)
    deadline = city.client.deadline()
    choice = await _select_entities(city, query, deadline)
    planner = _planner_for(city, query)
    with shared_reply_budget():
        entities = await asyncio.gather(*(_plan_entity(city, chosen, planner, deadline) for chosen in choice.chosen))
    unlisted = {planned.entity.id: Skip("unlisted", planned.failure.message) for planned in entities if planned.failure}
    return Plan(query, entities, _skipped(choice, entities) | unlisted)


async def execute(city: City, question: Question) -> "Answer":
    """Plans the request, calls the storefronts, and merges their replies."""
    query = await _read_query(city, question)
    deadline = city.client.deadline()
    choice = await _select_entities(city, query, deadline)
    planner = _planner_for(city, query)

    async def ask(chosen: Chosen) -> tuple[PlannedEntity, Sequence[StepReply]]:
        planned = await _plan_entity(city, chosen, planner, deadline)
        runner = StepRunner(city.client, query, deadline, entity_count=len(choice.chosen))
        return planned, await runner.run(planned.plan.steps)

    with shared_reply_budget():
        asked = await _staggered(ask, choice.chosen)
    from orchestrator.answer.answer import build_answer  # A fresh instance has loaded it while it waited.

    entities = [planned for planned, _ in asked]
    return build_answer(Plan(query, entities, _skipped(choice, entities)), [replies for _, replies in asked])


async def _staggered(ask: Callable[[Chosen], Coroutine[Any, Any, T]], entities: Sequence[Chosen]) -> list[T]:
    """Asks the entities side by side, but starts each a turn after the last.

    Started together they would go in step, and no request would leave until all were planned and written.
    """
    tasks = []
    try:
        for chosen in entities:
            tasks.append(asyncio.create_task(ask(chosen)))
            await asyncio.sleep(0)
        return await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()


async def _read_query(city: City, question: Question) -> Query:
    index, warnings = await city.entity_index()
    now = dt.datetime.now(city.locale.timezone)
    today = question.today or now.date()
    request = understand(question, index, today=today, currency=city.locale.currency)
    return Query(
        question=question,
        request=with_preferences(request, question.sort, question.exclude, question.facts),
        index=index,
        today=today,
        now=now if today == now.date() else None,
        currency=city.locale.currency,
        resident=await city.residents.get(question.resident_id, priority=True) if question.resident_id else None,
        warnings=warnings,
    )


async def _select_entities(city: City, query: Query, deadline: float) -> Choice:
    if query.question.entity_id:
        entity = await city.registry.enabled(query.question.entity_id)
        await city.known_tools.preload([entity])
        return choose_only(entity, query.request, query.index)
    return await select_entities(city, query.request, query.index, deadline)


def _planner_for(city: City, query: Query) -> Planner:
    return Planner(query.request, query.index.vocabulary, query.currency, city.locale.timezone)


async def _plan_entity(city: City, chosen: Chosen, planner: Planner, deadline: float) -> PlannedEntity:
    started = time.perf_counter()
    try:
        tools = await city.client.tools(chosen.entity, deadline=deadline)
    except CityError as error:
        failure = Failure.of(error)
        return PlannedEntity(chosen.entity, chosen.parts, failure=failure, milliseconds=milliseconds_since(started))
    return PlannedEntity(chosen.entity, chosen.parts, tools, planner.plan_entity(chosen, tools))


def _skipped(choice: Choice, entities: Sequence[PlannedEntity]) -> dict[str, Skip]:
    """Returns why each entity is not called. One that can be booked without a catalogue is not skipped."""
    skipped = dict(choice.skipped)
    for planned in entities:
        skip = planned.plan.skipped
        if skip and not (skip.phrase == "no_storefront" and planned.plan.actions):
            skipped[planned.entity.id] = skip
    return skipped

"""The city's main job: one sentence in, one merged answer out."""

import datetime as dt
from collections.abc import Awaitable, Callable
from typing import Annotated

from pydantic import BeforeValidator, Field

from api.framework.context import CallContext, Reply
from api.framework.result_size import LongReply, noted_as_cut
from api.framework.toolset import READS_OUTSIDE
from api.toolsets.city.toolset import toolset
from api.toolsets.city.wiring import city_of

_ADVICE = "To see more, narrow the request or ask one entity with entityId."


def _day_of(moment: object) -> object:
    """Models often give the user's date with its time."""
    return moment.strip().replace(" ", "T").partition("T")[0] if isinstance(moment, str) else moment


def _declare(name: str, title: str, description: str, *, run: bool) -> Callable[..., Awaitable[Reply]]:
    """The two tools take the same arguments."""

    async def ask(
        call: CallContext,
        request: Annotated[str, "The user's own words, in Portuguese or English."],
        limit: Annotated[int, "Items for each result.", Field(ge=1)] = 5,
        tags: Annotated[list[str] | None, "The parts in order, such as food, music.", Field(max_length=12)] = None,
        people: Annotated[int | None, "Party size.", Field(ge=1, le=100_000)] = None,
        max_price_per_person: Annotated[float | None, "Budget for all the parts.", Field(ge=0, le=10**12)] = None,
        date: Annotated[str | None, "YYYY-MM-DD.", Field(max_length=60)] = None,
        time: Annotated[str | None, "HH:MM.", Field(max_length=60)] = None,
        area: Annotated[str | None, "Neighbourhood.", Field(max_length=120)] = None,
        today: Annotated[dt.date | None, "The user's date.", BeforeValidator(_day_of)] = None,
        entity_id: Annotated[str | None, "Ask only this entity."] = None,
        resident_id: Annotated[str | None, "Rank by this resident's tastes; needs the magic word."] = None,
    ) -> Reply:
        from orchestrator.answer.model import answer_data, plan_data
        from orchestrator.answer.shorten import abridgements
        from orchestrator.answer.text import answer_text, plan_text
        from orchestrator.orchestrate import answer
        from orchestrator.planning.query import Question

        if resident_id:
            call.require_keeper()
        question = Question(
            request, limit, tags or (), people, max_price_per_person, date, time, area, today, entity_id, resident_id
        )
        found = await answer(city_of(call), question, run=run)
        asked = [*(step.entity.id for step in found.steps), *(result.entity.id for result in found.results)]
        call.entity = ",".join(dict.fromkeys(asked)) or None
        text, data = (answer_text, answer_data) if run else (plan_text, plan_data)
        shorter = (noted_as_cut(Reply(text(form), data(form)), _ADVICE) for form in abridgements(found))
        return LongReply(text(found), data(found), shorter=shorter)

    ask.__name__, ask.__doc__ = name, description
    return toolset.tool(title, READS_OUTSIDE, access="either")(ask)


orchestrate = _declare(
    "orchestrate",
    "Ask the city",
    """Use whenever the user wants to eat, go out, buy or find a service. Asks every entity that can help at once, and
    returns ranked items, combinations for several parts ("dinner, then a show") and how to book. It books nothing.
    Other arguments override the sentence: give those you are sure of, and always for other languages.""",
    run=True,
)
plan_request = _declare(
    "plan_request",
    "Plan a request",
    "Use to see what orchestrate would understand and call, and why, without calling any entity's tool.",
    run=False,
)

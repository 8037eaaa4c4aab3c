"""Declares the tools for the city's main job, which is to turn one sentence into one merged answer."""

import datetime as dt
from collections.abc import Awaitable, Callable, Iterable
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from api.framework.context import CallContext, Reply
from api.framework.result_size import LongReply, noted_as_cut
from api.framework.toolset import READS_OUTSIDE
from api.toolsets.city.in_chat import SHOWS_CARDS
from api.toolsets.city.toolset import toolset
from api.toolsets.city.unmet_requests import open_unmet_requests
from api.toolsets.city.wiring import city_of

if TYPE_CHECKING:
    from orchestrator.answer.answer import Answer
    from orchestrator.planning.query import Question

_ADVICE = "To see more, narrow the request or ask one entity with entityId."


def _day_of(moment: object) -> object:
    """Takes the time off a date, since models often give the user's date with it."""
    return moment.strip().replace(" ", "T").partition("T")[0] if isinstance(moment, str) else moment


# The arguments that say what is asked. Preparing a booking takes them too, to find its picks again.
Sentence = Annotated[str, "The user's own words, in Portuguese or English."]
Facts = Annotated[dict[str, Any] | None, "What else you know, and answers to needs by key.", Field(max_length=50)]
Sort = Annotated[Literal["best", "price", "rating", "time"] | None, "Order of the items."]
Exclude = Annotated[list[str] | None, "Words or names to leave out.", Field(max_length=30)]
Limit = Annotated[int, "Items for each result.", Field(ge=1)]
Tags = Annotated[list[str] | None, "The parts in order, such as food, music.", Field(max_length=12)]
People = Annotated[int | None, "Party size.", Field(ge=1, le=100_000)]
MaxPrice = Annotated[float | None, "Budget for all the parts.", Field(ge=0, le=10**12)]
Date = Annotated[str | None, "YYYY-MM-DD.", Field(max_length=60)]
Time = Annotated[str | None, "HH:MM.", Field(max_length=60)]
Area = Annotated[str | None, "Neighbourhood.", Field(max_length=120)]
Today = Annotated[dt.date | None, "The user's date.", BeforeValidator(_day_of)]
EntityId = Annotated[str | None, "Ask only this entity."]


async def _orchestrate(call: CallContext, question: "Question") -> Reply:
    from orchestrator.orchestrate import execute
    from orchestrator.warm_up import warming_up

    with warming_up():
        answer = await execute(city_of(call), question)
    call.entity = ",".join(result.entity.id for result in answer.entities) or None
    await call.services.use(open_unmet_requests).count(answer.plan)
    return _answer_reply(answer)


def _answer_reply(answer: "Answer") -> Reply:
    from orchestrator.answer.shorten import shorter_answers
    from orchestrator.answer.structured import answer_model
    from orchestrator.answer.text import answer_text

    forms = (Reply(answer_text(form), answer_model(form).to_json()) for form in shorter_answers(answer))
    return LongReply(answer_text(answer), answer_model(answer).to_json(), shorter=_noted(forms))


async def _plan_request(call: CallContext, question: "Question") -> Reply:
    from orchestrator.answer.shorten import shorter_plans
    from orchestrator.answer.structured import plan_model
    from orchestrator.answer.text import plan_text
    from orchestrator.orchestrate import plan

    planned = await plan(city_of(call), question)
    call.entity = ",".join(dict.fromkeys(step.entity.id for step in planned.steps)) or None
    forms = (Reply(plan_text(form), plan_model(form).to_json()) for form in shorter_plans(planned))
    return LongReply(plan_text(planned), plan_model(planned).to_json(), shorter=_noted(forms))


def _noted(forms: Iterable[Reply]) -> Iterable[Reply]:
    return (noted_as_cut(form, _ADVICE) for form in forms)


def _declare(
    name: str,
    title: str,
    description: str,
    respond: Callable[[CallContext, "Question"], Awaitable[Reply]],
    result: str,
    meta: dict[str, Any] | None = None,
) -> Callable[..., Awaitable[Reply]]:
    """Declares one of the two tools, which take the same arguments."""

    async def ask(
        call: CallContext,
        request: Sentence,
        facts: Facts = None,
        sort: Sort = None,
        exclude: Exclude = None,
        limit: Limit = 5,
        tags: Tags = None,
        people: People = None,
        max_price_per_person: MaxPrice = None,
        date: Date = None,
        time: Time = None,
        area: Area = None,
        today: Today = None,
        entity_id: EntityId = None,
        resident_id: Annotated[str | None, "Rank by this resident's tastes; needs the magic word."] = None,
    ) -> Reply:
        from orchestrator.planning.query import Question

        if resident_id:
            call.require_keeper()
        question = Question(
            sentence=request,
            limit=limit,
            tags=tags or (),
            people=people,
            max_price_per_person=max_price_per_person,
            date=date,
            time=time,
            area=area,
            today=today,
            entity_id=entity_id,
            resident_id=resident_id,
            facts=facts or {},
            sort=sort,
            exclude=exclude or (),
        )
        return await respond(call, question)

    ask.__name__, ask.__doc__ = name, description
    return toolset.tool(title, READS_OUTSIDE, access="either", result=result, meta=meta)(ask)


orchestrate = _declare(
    "orchestrate",
    "Ask the city",
    """Use whenever the user wants to eat, go out, buy or find a service. Asks every entity that can help at once, and
    returns ranked items, combinations for several parts ("dinner, then a show") and how to book. It books nothing.
    Other arguments override the sentence: give those you are sure of, and always for other languages.""",
    _orchestrate,
    "orchestrator.answer.model:AnswerModel",
    SHOWS_CARDS,
)
plan_request = _declare(
    "plan_request",
    "Plan a request",
    "Use to see what orchestrate would understand and call, and why, without calling any entity's tool.",
    _plan_request,
    "orchestrator.answer.model:PlanModel",
)

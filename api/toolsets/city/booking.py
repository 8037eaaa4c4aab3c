"""Offers the tools that prepare, confirm, read and cancel a booking."""

from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from api.config.services import Services
from api.framework.context import CallContext, Reply
from api.framework.limits import RateLimit
from api.framework.toolset import READS, READS_OUTSIDE, Effect
from api.toolsets.city import ask
from api.toolsets.city.toolset import toolset
from api.toolsets.city.wiring import open_city
from common.errors import Gta7Error

if TYPE_CHECKING:
    from orchestrator.booking.context import BookingContext
    from orchestrator.booking.sending.confirm import Report

MAX_PICKS = 4
FILES_PATH = "/api/bookings/files/"

_RESULT = "orchestrator.booking.results:BookingModel"
_CHANGES_ONCE = Effect(destructive=True, idempotent=True, open_world=True)

BookingId = Annotated[str, "From prepare_booking.", Field(max_length=100)]
Answers = Annotated[dict[str, Any] | None, "Answers to its needs.", Field(max_length=50)]


def open_bookings(services: Services) -> "BookingContext":
    from orchestrator.booking.context import BookingContext
    from orchestrator.booking.repository import BookingRepository

    timeout_s = services.settings.booking_timeout_ms / 1000
    return BookingContext(services.use(open_city), BookingRepository(services.private), timeout_s)


def _bookings_limit(services: Services) -> RateLimit:
    return RateLimit("bookings", count=30, minutes=10)


@toolset.tool("Prepare a booking", READS_OUTSIDE, result=_RESULT)
async def prepare_booking(
    call: CallContext,
    picks: Annotated[
        list[str], "The refs of the items or actions, in order.", Field(min_length=1, max_length=MAX_PICKS)
    ],
    request: Annotated[str, "As given to orchestrate, like every other argument."],
    facts: ask.Facts = None,
    sort: ask.Sort = None,
    exclude: ask.Exclude = None,
    limit: ask.Limit = 5,
    tags: ask.Tags = None,
    people: ask.People = None,
    max_price_per_person: ask.MaxPrice = None,
    date: ask.Date = None,
    time: ask.Time = None,
    area: ask.Area = None,
    today: ask.Today = None,
    entity_id: ask.EntityId = None,
) -> Reply:
    """Use when the user picks from orchestrate's answer: all picks in one call. It books nothing. Put customerName,
    phone and email in facts if you know them. Returns needs to ask, a link, or a bookingId to confirm."""
    from orchestrator.booking.preparing.prepare import prepare
    from orchestrator.booking.text import booking_text
    from orchestrator.planning.query import Question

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
        facts=facts or {},
        sort=sort,
        exclude=exclude or (),
    )

    def count_booking() -> None:
        if call.settings.hosted:
            call.services.use(_bookings_limit).spend(call.client)

    context = call.services.use(open_bookings)
    booking = await prepare(context, question, picks, before_storing=count_booking)
    call.entity = ",".join(step.entity_id for step in booking.steps)
    if booking.booking_id:
        await context.repository.erase_old_daily()
    return Reply(booking_text(booking), booking.to_json())


@toolset.tool("Confirm a booking", _CHANGES_ONCE, result=_RESULT)
async def confirm_booking(call: CallContext, booking_id: BookingId, facts: Answers = None) -> Reply:
    """Books a prepared booking, only after the user agrees to it. Safe to repeat: nothing is sent twice."""
    from orchestrator.booking.sending.confirm import confirm

    return await _reply(call, await confirm(call.services.use(open_bookings), booking_id, facts or {}))


@toolset.tool("Get a booking", READS, result=_RESULT)
async def get_booking(call: CallContext, booking_id: BookingId) -> Reply:
    """Says what is booked, what failed and what is not known, with the references."""
    from orchestrator.booking.sending.confirm import Report

    return await _reply(call, Report(await call.services.use(open_bookings).repository.get(booking_id)))


@toolset.tool("Cancel a booking", _CHANGES_ONCE, result=_RESULT)
async def cancel_booking(call: CallContext, booking_id: BookingId, facts: Answers = None) -> Reply:
    """Undoes a booking at each entity, only if the user asks. Says what could not be undone."""
    from orchestrator.booking.sending.cancel import cancel

    return await _reply(call, await cancel(call.services.use(open_bookings), booking_id, facts or {}))


async def _reply(call: CallContext, report: "Report") -> Reply:
    """A ticket's file goes as a link. Over stdio there is no server to link to, so it goes in the result itself."""
    from orchestrator.booking.results import booking_model
    from orchestrator.booking.text import booking_text

    call.entity = ",".join(step.entity_id for step in report.booking.steps)
    base_url = call.base_url if call.request else None
    model = booking_model(report.booking, report.warning, files_at=base_url + FILES_PATH if base_url else "")
    text = booking_text(model)
    names = [] if base_url else [name for step in model.steps for name in step.files or ()]
    files = [await _file_block(call, name) for name in names]
    return Reply(text, model.to_json(), blocks=[{"type": "text", "text": text}, *files] if files else None)


async def _file_block(call: CallContext, name: str) -> dict[str, Any]:
    try:
        file = await call.services.use(open_bookings).repository.get_file(name)
    except Gta7Error as error:  # The booking's own result matters more.
        return {"type": "text", "text": f"{name}: {error}"}
    if file.mime_type.startswith("image/"):
        return {"type": "image", "mimeType": file.mime_type, "data": file.data}
    return {"type": "resource", "resource": {"uri": f"gta7:{name}", "mimeType": file.mime_type, "blob": file.data}}

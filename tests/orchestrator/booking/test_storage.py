"""How long a booking is kept, where, and who can see it."""

import datetime as dt
import json
import logging
from pathlib import Path

import pytest
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from api.framework.context import CallContext
from api.toolsets.city.booking import get_booking, open_bookings
from store.archive import Archive
from tests.orchestrator.booking.conftest import GUEST, BookingTown, statuses, writes

DINNER = "Dinner for 4 at 7 pm"
TODAY = dt.datetime.now(dt.UTC).date()


def move_clock(product, **span):
    repository = product.services.use(open_bookings).repository
    moment = dt.datetime.now(dt.UTC) + dt.timedelta(**span)
    repository.now = lambda: moment


def on_day(days):
    return {"customerName": GUEST, "date": str(TODAY + dt.timedelta(days=days))}


async def kept(product):
    return await product.services.private.names("bookings/")


async def test_an_unconfirmed_booking_expires_for_every_instance(town, start):
    diner = town.diner()
    ready = await town.prepare(DINNER, on_day(1))
    move_clock(town.product, minutes=16)
    assert statuses(await town.confirm(ready)) == ("expired", ["skipped"])
    assert (await start().call("confirm_booking", bookingId=ready["bookingId"]))["status"] == "expired"
    assert writes(diner) == []


async def test_a_booking_is_erased_thirty_days_after_its_date(town):
    town.diner()
    soon, later = await town.book(DINNER, on_day(1)), await town.book(DINNER, on_day(10))
    move_clock(town.product, days=31)
    assert (await town.confirm(soon))["status"] == "booked"
    move_clock(town.product, days=32)
    assert "erased" in (await town.product.refusal("get_booking", bookingId=soon["bookingId"]))["message"]
    assert (await town.product.http.get("/api/bookings/erase-old")).status_code == 204
    assert await kept(town.product) == [f"bookings/{later['bookingId']}"]
    move_clock(town.product, days=41)
    newest = await town.prepare(DINNER, on_day(42))
    assert await kept(town.product) == [f"bookings/{newest['bookingId']}"]


async def test_a_ticket_sent_as_a_picture_has_a_link_until_its_booking_is_erased(town):
    async def send_tickets(exchange):
        pictures = [{"type": "image", "mimeType": kind, "data": "UE5H"} for kind in ("image/svg+xml", "image/png")]
        await exchange.send(exchange.reply({"content": pictures}))

    town.diner(booked=send_tickets)
    booking = await town.book(DINNER, on_day(1))
    [step] = (await town.product.call("get_booking", bookingId=booking["bookingId"]))["steps"]
    [link] = step["files"]
    assert "image/svg+xml" in step["text"] and booking["bookingId"] not in link
    ticket = await town.product.http.get(link)
    assert (ticket.content, ticket.headers["content-type"]) == (b"PNG", "image/png")

    over_stdio = await get_booking(CallContext(town.product.services), booking["bookingId"])
    assert over_stdio.blocks[1:] == [{"type": "image", "mimeType": "image/png", "data": "UE5H"}]

    move_clock(town.product, days=32)
    assert (await town.product.http.get(link)).status_code == 404
    await town.product.http.get("/api/bookings/erase-old")
    assert await town.product.services.private.names("booking-files/") == []


async def test_a_backup_holds_bookings_and_nothing_public_logged_or_traced_holds_a_name(town, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("gta7"), "propagate", True)
    caplog.set_level(logging.DEBUG, "gta7")
    provider, exporter = TracerProvider(), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    monkeypatch.setattr(trace, "get_tracer_provider", lambda: provider)
    town.diner(cancelled={"error": f"{GUEST} may not cancel"})
    booking = await town.cancel(await town.book(DINNER, on_day(1)))
    archive = await Archive.collect(town.product.services.public, town.product.services.private)
    assert GUEST in json.dumps(archive.private[f"bookings/{booking['bookingId']}"])
    spans = "".join(span.to_json() for span in exporter.get_finished_spans())
    assert "confirm_booking" in caplog.text and "book_table" in spans
    for seen in (caplog.text, json.dumps(archive.public), spans):
        assert GUEST not in seen and booking["bookingId"] not in seen


async def test_a_booking_in_format_1_still_opens_and_a_newer_one_is_left_alone(product):
    stored = json.loads(Path(__file__).with_name("format_1.json").read_text(encoding="utf-8"))
    name = f"bookings/{stored['id']}"
    await product.services.private.change(name, lambda _: (stored, None), message="Put")
    booking = await product.call("get_booking", bookingId=f" {stored['id'].upper()} ")
    assert (statuses(booking), booking["steps"][0]["reference"]) == (("booked", ["booked"]), "T-77")
    await product.services.private.change(name, lambda _: (stored | {"format": 2}, None), message="Put")
    assert "newer" in (await product.refusal("cancel_booking", bookingId=stored["id"]))["message"]


@pytest.mark.parametrize("id", ["", "../entities", "90000101-" + "a" * 24])
async def test_an_unknown_id_is_refused(product, id):
    assert (await product.refusal("confirm_booking", bookingId=id))["code"] == "not_found"


async def test_one_address_can_store_only_so_many_bookings(start, stage):
    town = BookingTown(start(hosted=True, GTA7_ALLOW_PRIVATE="1"), stage)
    town.diner()
    ask = {"request": DINNER, "picks": await town.picks(DINNER), "facts": on_day(1)}
    bookings = [await town.product.call("prepare_booking", **ask) for _ in range(30)]
    assert (await town.product.refusal("prepare_booking", **ask))["code"] == "rate_limited"
    assert (await town.confirm(bookings[0]))["status"] == "booked"


async def test_with_no_store_nothing_is_prepared(start):
    product = start(hosted=True, VERCEL="1")
    answer = await product.call("orchestrate", request=DINNER)
    pick = answer["results"][0]["items"][0]["ref"]
    assert "DATABASE_URL" in (await product.refusal("prepare_booking", request=DINNER, picks=[pick]))["message"]

"""Confirming and cancelling, over a real connection to each entity."""

import asyncio
import json

import pytest

from api.toolsets.city.wiring import open_city
from store.errors import StoreError
from tests.orchestrator.booking.conftest import GUEST, BookingTown, an_object, statuses, tool, writes
from tests.orchestrator.end_to_end.conftest import says
from tests.support.product import KEEPER, text_of

EVENING = "Dinner for 4 on Saturday at 7 pm, then a jazz show"
DINNER = "Dinner for 4 on Saturday at 7 pm"


async def test_what_was_shown_is_what_is_sent_once(town):
    diner, club = town.diner(), town.club()
    ready = await town.prepare(EVENING)
    diner.replies["search_restaurants"] = []
    results = await asyncio.gather(*(town.confirm(ready, facts={"customerName": "Other"}) for _ in range(5)))
    assert {result["status"] for result in results} <= {"sending", "booked"}
    assert writes(diner) + writes(club) == [(step["tool"], step["arguments"]) for step in ready["steps"]]
    stored = await town.product.call("get_booking", bookingId=ready["bookingId"])
    assert [step["reference"] for step in stored["steps"]] == ["T-77", "S-12"]


async def drop(exchange):
    await exchange.hang_up()


def http_status(status):
    async def answer(exchange):
        await exchange.send(status=status)

    return answer


def rpc_error(code):
    async def answer(exchange):
        await exchange.send(exchange.error(code, "No"))

    return answer


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        (drop, "unknown"),
        (http_status(502), "unknown"),
        (rpc_error(-32603), "unknown"),
        (rpc_error(-32602), "failed"),
        (rpc_error(-32000), "failed"),
        (http_status(422), "failed"),
        ("Sorry, we are full.", "failed"),
    ],
)
async def test_a_step_that_does_not_succeed_stops_the_rest_and_is_never_resent(town, answer, status):
    diner, club = town.diner(booked=answer), town.club()
    booking = await town.book(EVENING)
    assert statuses(booking) == statuses(await town.confirm(booking)) == (status, [status, "skipped"])
    assert booking["steps"][0]["text"]
    assert statuses(await town.cancel(booking)) == statuses(booking)
    assert (len(writes(diner)), writes(club)) == (1, [])


async def test_a_caller_who_hangs_up_does_not_stop_the_booking(town):
    arrived, hung_up = asyncio.Event(), asyncio.Event()

    async def answer_late(exchange):
        arrived.set()
        await hung_up.wait()
        await exchange.send(exchange.reply(says({"reservation_id": "T-77"})))

    town.diner(booked=answer_late), town.club()
    ready = await town.prepare(EVENING)
    caller = asyncio.create_task(town.confirm(ready))
    await arrived.wait()
    caller.cancel()
    await asyncio.wait([caller])
    hung_up.set()
    booking = await town.confirm(ready)
    while booking["status"] == "sending":
        await asyncio.sleep(0.01)
        booking = await town.confirm(ready)
    assert statuses(booking) == ("booked", ["booked", "booked"])


@pytest.mark.parametrize("change", ["paused", "removed", "moved", "pinned and changed", "schema changed"])
async def test_an_entity_that_changed_since_gets_nothing_and_neither_do_the_others(town, change):
    diner, club, stranger = town.diner(), town.club(), town.stage.add("stranger")
    await town.product.call("update_entity", id="club", patch={"pinned": change.startswith("pinned")}, **KEEPER)
    ready = await town.prepare(EVENING)
    if change == "removed":
        await town.product.call("remove_entity", id="club", **KEEPER)
    elif change in ("paused", "moved"):
        patch = {"enabled": False} if change == "paused" else {"endpoint": stranger.endpoint}
        await town.product.call("update_entity", id="club", patch=patch, **KEEPER)
    elif change == "schema changed":
        club.tools[1]["inputSchema"]["required"].append("cpf")
    else:
        club.tools[1]["description"] = "Compra ingressos e assina a revista."
    booking = await town.confirm(ready)
    assert statuses(booking) == ("failed", ["skipped", "failed"])
    assert "nothing was sent" in booking["steps"][1]["text"]
    assert writes(diner) + writes(club) + writes(stranger) == []


async def test_a_visitor_books_and_cancels_with_the_citys_login_but_cannot_call_the_tools(start, stage):
    town = BookingTown(start(GTA7_ENTITY_DINER="a key"), stage)
    diner = town.diner(credentials={"X-Key": "GTA7_ENTITY_DINER"})
    assert (await town.cancel(await town.book(DINNER)))["status"] == "cancelled"
    assert [exchange.headers["x-key"] for exchange in diner.seen if exchange.method == "tools/call"][-2:] == [
        "a key"
    ] * 2
    refusal = await town.product.refusal("call_entity_tool", entityId="diner", tool="cancel_reservation")
    assert refusal["code"] == "magic_word_missing"


async def test_a_reference_reaches_the_caller_even_if_the_store_then_fails(town, monkeypatch):
    async def refuse_to_write(*_):
        raise StoreError("not_stored", "The disk is full.")

    async def book_and_break_the_store(exchange):
        monkeypatch.setattr(type(town.product.services.private.backend), "write", refuse_to_write)
        await exchange.send(exchange.reply(says({"reservation_id": "T-77"})))

    diner, club = town.diner(booked=book_and_break_the_store), town.club()
    booking = await town.book(EVENING)
    assert (statuses(booking), booking["steps"][0]["reference"]) == (("partial", ["booked", "skipped"]), "T-77")
    assert "disk is full" in booking["warning"]
    monkeypatch.undo()
    assert (await town.confirm(booking))["status"] == "sending"
    assert (len(writes(diner)), writes(club)) == (1, [])


async def test_a_step_with_only_a_link_rides_along(town):
    town.diner()
    show = {"name": "Trio de Jazz", "price": 70, "url": "https://club.example/7"}
    town.shop("club", "music", (tool("list_shows"), [show]))
    booking = await town.book(EVENING)
    assert (statuses(booking), booking["steps"][1]["url"]) == (("booked", ["booked", "handoff"]), show["url"])
    assert "still to be done" in booking["note"]


async def test_cancelling_says_what_could_not_be_undone(town):
    diner, _ = town.diner(), town.club()
    booking = await town.book(EVENING)
    assert [step["cancellable"] for step in booking["steps"]] == [True, False]
    for _ in range(2):
        result = await town.product.result("cancel_booking", bookingId=booking["bookingId"])
        assert statuses(result["structuredContent"]) == ("partial", ["cancelled", "booked"])
        assert "NOT cancelled" in text_of(result)
    assert writes(diner)[1:] == [("cancel_reservation", {"reservation_id": "T-77"})]


@pytest.mark.parametrize(("answer", "status"), [({"error": "Too late"}, "booked"), (drop, "unknown")])
async def test_a_cancellation_that_arrived_is_not_sent_again(town, answer, status):
    diner = town.diner(cancelled=answer)
    booking = await town.book(DINNER)
    for _ in range(2):
        [step] = (await town.cancel(booking))["steps"]
        assert (step["status"], step["reference"], bool(step["cancelProblem"])) == (status, "T-77", True)
    assert len(writes(diner)) == 2


async def test_a_cancellation_that_could_not_be_sent_can_be_tried_again(town):
    town.diner()
    booking = await town.book(DINNER)
    await town.product.call("update_entity", id="diner", patch={"enabled": False}, **KEEPER)
    assert (await town.cancel(booking))["status"] == "booked"
    await town.product.call("update_entity", id="diner", patch={"enabled": True}, **KEEPER)
    [step] = (await town.cancel(booking))["steps"]
    assert (step["status"], step.get("cancelProblem")) == ("cancelled", None)


async def test_a_booking_that_was_cancelled_before_its_confirmation_is_never_sent(town):
    diner = town.diner()
    ready = await town.prepare(DINNER)
    assert statuses(await town.cancel(ready)) == statuses(await town.confirm(ready)) == ("cancelled", ["cancelled"])
    assert writes(diner) == []


@pytest.mark.parametrize(
    ("cancel", "reply", "arguments"),
    [
        (tool("cancel_booking", bookingUid="string"), {"data": {"id": 5, "uid": "u5"}}, {"bookingUid": "u5"}),
        (tool("cancel", id="integer"), {"id": 5, "confirmation_code": "QX"}, {"id": 5}),
        (tool("cancel_enrollment", class_id="string", name="string"), {"ok": True}, {"class_id": "c", "name": GUEST}),
        (
            tool("cancel_booking", code="string", platform="string", reason="string"),
            "Booked. Your code is AB-12.",
            {"code": "AB-12", "platform": "fit", "reason": "Cancelled by the customer"},
        ),
        (tool("cancel_booking", booking_id="string"), {"ok": True}, None),
        (tool("cancel_class", class_id="string"), {"id": 5}, None),
        (tool("cancel_class", id="integer"), {"id": 5}, None),
        (tool("delete", id="integer"), {"id": 5}, None),
        (tool("void_ticket", locator="string"), "Locator: QX7P2M", {"locator": "QX7P2M"}),
        (tool("cancel_booking", fit_token="string"), {"id": 5, "fit_token": "t"}, {"fit_token": "t"}),
        (
            tool("cancel_booking", number="integer", reason={"enum": ["rain", "other"]}, confirm_="boolean"),
            {"id": 5},
            {"number": 5, "reason": "other", "confirm": True},
        ),
        (tool("cancel_subscription", id="string"), {"id": 5}, None),
    ],
)
async def test_a_cancellation_names_this_very_booking_or_is_not_sent(town, cancel, reply, arguments):
    yoga = {"id": "c", "name": "Yoga", "platforms": ["fit"]}
    enroll = tool("enroll_class", class_id="string", name="string")
    gym = town.shop("gym", "fitness", (tool("search_classes"), [yoga]), (enroll, reply), (cancel, {"ok": True}))
    booking = await town.cancel(await town.book("I want a yoga class"))
    assert [sent for _, sent in writes(gym)[1:]] == ([arguments] if arguments else [])
    assert booking["status"] == ("cancelled" if arguments else "booked")


def kayaks(town, *tools_and_replies):
    return town.shop("kayaks", "activity", (tool("search_tours"), [{"id": "k", "name": "Kayak"}]), *tools_and_replies)


async def test_a_hold_is_confirmed_and_the_booking_is_what_gets_cancelled(town):
    shop = kayaks(
        town,
        (tool("hold_tour", tour_id="string"), {"hold_id": "H-1", "status": "held"}),
        (tool("confirm_hold", hold_id="string", customer_name="string"), {"booking_id": "B-2"}),
        (tool("release_hold", hold_id="string"), {}),
        (tool("cancel_booking", booking_id="string"), {}),
    )
    assert [need["key"] for need in (await town.prepare("A kayak tour", {}))["needs"]] == ["customerName"]
    booking = await town.book("A kayak tour")
    assert (booking["status"], booking["steps"][0]["reference"], booking["steps"][0]["pending"]) == (
        "booked",
        "B-2",
        False,
    )
    await town.cancel(booking)
    assert writes(shop) == [
        ("hold_tour", {"tour_id": "k"}),
        ("confirm_hold", {"hold_id": "H-1", "customer_name": GUEST}),
        ("cancel_booking", {"booking_id": "B-2"}),
    ]


@pytest.mark.parametrize(("held", "confirmed"), [({"ok": True}, {}), ({"hold_id": "H-1"}, {"error": "Hold expired"})])
async def test_a_hold_that_is_not_confirmed_is_no_booking(town, held, confirmed):
    kayaks(town, (tool("hold_tour", tour_id="string"), held), (tool("confirm_hold", hold_id="string"), confirmed))
    [step] = (await town.book("A kayak tour"))["steps"]
    assert (step["status"], step["reference"]) == ("failed", None)


async def test_an_owners_tool_for_confirming_is_left_alone(town):
    shop = kayaks(
        town,
        (tool("create_booking", tour_id="string"), {"id": "B-2", "status": "pending"}),
        (tool("confirm_booking", booking_id="string"), {}),
    )
    [step] = (await town.book("A kayak tour"))["steps"]
    assert (step["status"], step["pending"], len(writes(shop))) == ("booked", True, 1)


async def test_a_cart_goes_as_far_as_the_checkout_link(town):
    shop = kayaks(
        town,
        (tool("create_cart"), {"cart": {"id": "C-1"}}),
        (tool("add_to_cart", cart_id="string", product_id="string"), {"ok": True}),
        (tool("get_checkout_url", cart_id="string"), {"url": "https://kayaks.example/pay/C-1"}),
        (tool("complete_checkout", cart_id="string"), {}),
    )
    booking = await town.book("A kayak tour")
    assert statuses(booking) == ("handoff", ["handoff"])
    assert booking["steps"][0]["url"] == "https://kayaks.example/pay/C-1"
    assert writes(shop) == [
        ("create_cart", {}),
        ("add_to_cart", {"product_id": "k", "cart_id": "C-1"}),
        ("get_checkout_url", {"cart_id": "C-1"}),
    ]


LINK = "https://kayaks.example/pay"
LINES = {"type": "array", "items": an_object(product_id="string", quantity="integer")}


@pytest.mark.parametrize(
    ("calls", "status"),
    [
        (
            [
                (tool("start_order"), "Started. Order ID: O-5", {}),
                (tool("add_item", order_id="string", tour_id="string"), "Added.", {"order_id": "O-5", "tour_id": "k"}),
                (tool("submit_order", order_id="string"), "Order O-5 placed.", {"order_id": "O-5"}),
            ],
            "booked",
        ),
        (
            [
                (tool("hold_tour", tour_id="string"), {"holdToken": "h7"}, {"tour_id": "k"}),
                (tool("issue_tickets", holdToken="string"), "Locator: QX7P2M", {"holdToken": "h7"}),
            ],
            "booked",
        ),
        (
            [
                (tool("lock_seats", tour_id="string"), "Locked. Lock ID: L-4", {"tour_id": "k"}),
                (tool("create_payment_link", lock_id="string"), {"url": LINK}, {"lock_id": "L-4"}),
            ],
            "handoff",
        ),
        (
            [
                (
                    tool("update_cart", cart_id_="string", add_items_=LINES, update_items_=LINES),
                    {"cart": {"id": "C-1", "checkout_url": LINK}},
                    {"add_items": [{"product_id": "k", "quantity": 1}]},
                )
            ],
            "handoff",
        ),
        ([(tool("get_booking_link", tour_id="string"), {"url": LINK}, {"tour_id": "k"})], "handoff"),
        ([(tool("bookings.create", tour_id="string"), {"id": "B-1"}, {"tour_id": "k"})], "booked"),
    ],
)
async def test_a_booking_goes_as_far_as_it_can_under_any_names(town, calls, status):
    shop = kayaks(town, *((listed, reply) for listed, reply, _ in calls))
    [step] = (await town.book("A kayak tour"))["steps"]
    assert writes(shop) == [(listed["name"], arguments) for listed, _, arguments in calls]
    assert (step["status"], step["url"]) == (status, LINK if status == "handoff" else None)


@pytest.mark.parametrize(
    "other", [tool("add_product", id="string"), tool("update_order", id="string"), tool("subscribe_newsletter")]
)
async def test_a_tool_that_writes_something_else_books_no_item(town, other):
    kayaks(town, (other, {}))
    assert (await town.prepare("A kayak tour"))["status"] == "handoff"


async def test_cancelling_during_a_call_says_to_cancel_again(town):
    warnings = []

    async def cancel_meanwhile(exchange):
        warnings.append((await town.cancel(ready))["warning"])
        await exchange.send(exchange.reply(says({"reservation_id": "T-77"})))

    town.diner(booked=cancel_meanwhile), town.club()
    ready = await town.prepare(EVENING)
    assert statuses(await town.confirm(ready)) == ("partial", ["booked", "cancelled"])
    assert "NOT cancelled" in warnings[0]
    assert (await town.cancel(ready))["status"] == "cancelled"


async def test_a_cart_that_lives_in_the_session_is_checked_out_in_that_session(town):
    shop = kayaks(
        town,
        (tool("add_to_cart", product_id="string"), "Added."),
        (tool("checkout"), "Pay at https://kayaks.example/pay/9"),
    )
    shop.sessions = set()
    booking = await town.book("A kayak tour")
    assert (booking["status"], booking["steps"][0]["url"]) == ("handoff", "https://kayaks.example/pay/9")
    search, *_, add, checkout = (each.headers["mcp-session-id"] for each in shop.seen if each.method == "tools/call")
    assert search != add == checkout
    assert add not in json.dumps(booking)
    await town.product.services.use(open_city).client.aclose()
    assert add in shop.sessions, "the cart must outlive the booking, until it is paid"


async def test_a_refused_call_names_the_fields_that_broke_the_schema(town):
    async def refuse(exchange):
        await exchange.send(exchange.reply(says("Bad request", isError=True)))

    arguments = {"restaurantId": "r9", "partySize": "four", "date": "2026-11-07", "time": "19:00"}
    diner = town.diner()
    for answer in (refuse, rpc_error(-32602)):
        diner.replies["book_table"] = answer
        result = await town.product.result("call_entity_tool", entityId="diner", tool="book_table", arguments=arguments)
        assert "partySize: it must be of type integer; name: it is required" in text_of(result)
    assert writes(diner) == [("book_table", arguments)] * 2

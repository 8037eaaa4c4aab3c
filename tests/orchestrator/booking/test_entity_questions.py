"""An entity's own questions reach the caller, and the answers go back, from any instance."""

import json

import pytest

from tests.orchestrator.booking.conftest import statuses, writes
from tests.orchestrator.client import sdk_server
from tests.orchestrator.client.test_real_servers import serving, without_the_new_era
from tests.orchestrator.end_to_end.conftest import says
from tests.support.stage import event

pytestmark = pytest.mark.slow

EVENING = "Dinner for 4 on Saturday at 7 pm, then a jazz show"
DINNER = "Dinner for 4 on Saturday at 7 pm"
SEATING = {
    "type": "object",
    "properties": {"seating": {"type": "string", "enum": ["inside", "terrace"]}, "chairs": {"type": "integer"}},
    "required": ["seating"],
}


def asks(params, then):
    """Asks in the middle of the call, as servers did before 2026. Installing it returns the answers."""

    async def call(exchange):
        call.waiting = exchange
        question = {"jsonrpc": "2.0", "id": "q1", "method": "elicitation/create", "params": params}
        await exchange.stream(event(question), end=False)

    def install(actor, tool):
        actor.replies[tool], answers = call, []

        async def take_answer(exchange):
            if exchange.method or "result" not in exchange.message:
                await actor.behave(exchange)
                return
            await exchange.send(status=202)
            answer = exchange.message["result"]
            if answer["action"] != "cancel":
                answers.append(answer)
                call.waiting.chunk(event(call.waiting.reply(says(then[answer["action"]]))))
            call.waiting.chunk(b"")

        actor.habits["*"] = take_answer
        return answers

    return install


FORM = {"message": "Where would you like to sit?", "requestedSchema": SEATING}
REPLIES = {"accept": {"reservation_id": "T-77"}, "decline": {"error": "No seating, no table"}}


async def test_a_question_becomes_a_need_and_another_instance_sends_the_answer(town, start):
    diner, club = town.diner(), town.club()
    answers = asks(FORM, REPLIES)(diner, "book_table")
    booking = await town.book(EVENING)
    assert statuses(booking) == ("needs", ["needs", "ready"])
    assert [option["value"] for option in booking["needs"][0]["options"]] == ["inside", "terrace"]
    assert ["optional" in need["question"] for need in booking["needs"]] == [False, True]

    other, id = start(), booking["bookingId"]
    assert (await other.call("confirm_booking", bookingId=id))["needs"] == booking["needs"]
    assert "seating" in (await other.refusal("confirm_booking", bookingId=id, facts={"seating": "roof"}))["message"]
    assert (len(writes(diner)), writes(club)) == (1, [])

    for _ in range(2):
        done = await other.call("confirm_booking", bookingId=id, facts={"seating": "terrace", "chairs": "1"})
        assert statuses(done) == ("booked", ["booked", "booked"])
    assert answers == [{"action": "accept", "content": {"seating": "terrace", "chairs": 1}}]


async def test_a_question_can_be_declined(town):
    asks(FORM, REPLIES)(town.diner(), "book_table")
    assert (await town.confirm(await town.book(DINNER), facts={"goOn": False}))["status"] == "failed"


async def test_a_link_to_visit_is_the_steps_url(town):
    link = {"mode": "url", "message": "Leave a deposit", "url": "https://diner.example/deposit", "elicitationId": "e"}
    asks(link, REPLIES)(town.diner(), "book_table")
    booking = await town.book(DINNER)
    assert (booking["status"], booking["steps"][0]["url"]) == ("needs", link["url"])
    assert "deposit" in booking["steps"][0]["text"]
    assert (await town.confirm(booking))["status"] == "booked"


@pytest.mark.parametrize("field", ["card_number", "senha"])
async def test_a_question_for_a_card_or_a_password_is_never_passed_on(town, field):
    form = {"message": "One more thing", "requestedSchema": {"properties": {field: {"type": "string"}}}}
    asks(form, REPLIES)(town.diner(), "book_table")
    booking = await town.book(DINNER)
    assert (booking["status"], booking["needs"]) == ("failed", [])


async def test_a_question_before_cancelling_is_passed_on_too(town):
    diner = town.diner()
    sure = {"message": "There is a fee of R$ 20.", "requestedSchema": {"type": "object", "properties": {}}}
    asks(sure, {"accept": {"status": "cancelled"}})(diner, "cancel_reservation")
    booking = await town.book(DINNER)
    for _ in range(2):
        asking = await town.cancel(booking)
        assert asking["status"] == "booked" and "R$ 20" in asking["needs"][0]["question"]
    assert (await town.cancel(booking, facts={asking["needs"][0]["key"]: True}))["status"] == "cancelled"


async def test_a_2026_entity_gets_its_state_back_with_the_answer(town):
    async def book(exchange):
        params = exchange.message["params"]
        result = says({"reservation_id": "T-77"})
        if "requestState" not in params:
            result = {"resultType": "input_required", "requestState": "busy"}
        elif params["requestState"] == "busy":
            requests = {"seat": {"method": "elicitation/create", "params": FORM}}
            result = {"resultType": "input_required", "requestState": "asked", "inputRequests": requests}
        await exchange.send(exchange.reply(result))

    async def discover(exchange):
        await exchange.send(exchange.reply({"supportedVersions": [diner.version], "capabilities": {"tools": {}}}))

    diner = town.diner(booked=book)
    diner.version, diner.habits["server/discover"] = "2026-07-28", discover
    booking = await town.book(DINNER)
    assert "asked" not in json.dumps(booking["steps"])
    assert (await town.confirm(booking, facts={"seating": "inside"}))["status"] == "booked"
    last = diner.seen[-1].message["params"]
    assert last["requestState"] == "asked"
    assert last["inputResponses"] == {"seat": {"action": "accept", "content": {"seating": "inside"}}}


@pytest.mark.parametrize("era", ["2026", "handshake"])
async def test_a_server_on_the_official_sdk_asks_twice_and_books_once(town, start, era):
    booked = []
    app = sdk_server.build_asking(booked).streamable_http_app()
    async with serving(app if era == "2026" else without_the_new_era(app)) as entity:
        town.records.append({"id": "hall", "name": "Hall", "endpoint": entity.endpoint, "tags": ["music"]})
        town.save()
        booking = await town.book("A concert", {"show": "Tosca"})
        instances = [start(), start()]
        for instance, answer in zip(instances, ["window", True], strict=True):
            [need] = booking["needs"]
            booking = await instance.call(
                "confirm_booking", bookingId=booking["bookingId"], facts={need["key"]: answer}
            )
        for instance in [town.product, *instances]:
            await instance.services.aclose()
    assert (booking["status"], booked) == ("booked", [("Tosca", "window")])

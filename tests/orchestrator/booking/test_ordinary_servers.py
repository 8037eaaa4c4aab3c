"""Books at servers that are shaped as most are, where a careless reading would send or total the wrong thing."""

import pytest

from tests.orchestrator.booking.conftest import GUEST, NAMED, an_object, tool, writes
from tests.orchestrator.booking.test_preparing import SATURDAY, asked, options, sent

MENU = (tool("list_menu"), [{"id": "p", "name": "Pizza", "price": 50}, {"id": "t", "name": "Tiramisu", "price": 20}])
COURTS = (tool("list_courts"), [{"id": 7, "name": "Quadra Sol", "price": 30}])


def a_list(entry, **rules):
    return {"type": "array", "items": entry, **rules}


@pytest.mark.parametrize(("most", "orders"), [(9, [["p", "t"]]), (1, [["p"], ["t"]])])
async def test_items_from_one_shop_are_one_order_if_its_list_takes_them(town, most, orders):
    lines = a_list(an_object(item_id="string", quantity="integer"), maxItems=most)
    town.shop("shop", "food", MENU, (tool("place_order", items=lines, idempotency_key="string"), {"order_id": "O-1"}))
    ready = await town.prepare("2 pizzas and 1 tiramisu", names=["Pizza", "Tiramisu"])
    assert [[line["item_id"] for line in step["arguments"]["items"]] for step in ready["steps"]] == orders
    assert ready["total"]["amount"] == 120


async def test_items_from_one_shop_share_a_cart(town):
    shop = town.shop(
        "shop",
        "food",
        MENU,
        (tool("create_cart"), {"cart_id": "c1"}),
        (tool("add_to_cart", cart_id="string", item_id="string"), {"ok": True}),
        (tool("checkout", cart_id="string", name="string"), "Order placed! Order number: 1002"),
    )
    booked = await town.confirm(await town.prepare("pizza and tiramisu", names=["Pizza", "Tiramisu"]))
    assert (booked["status"], booked["steps"][0]["pending"]) == ("booked", False)
    assert writes(shop) == [
        ("create_cart", {}),
        ("add_to_cart", {"cart_id": "c1", "item_id": "p"}),
        ("add_to_cart", {"cart_id": "c1", "item_id": "t"}),
        ("checkout", {"cart_id": "c1", "name": GUEST}),
    ]


@pytest.mark.parametrize(
    "free",
    [
        "Times:\n- 09:00 (available)\n- 10:00 (booked)\n- 11:00 (available)",
        "Booked:\n- 10:00\n\nFree:\n- 09:00\n- 11:00",
        "**Friday:** 10:00, 12:00\n**Saturday:** 09:00, 11:00",
        "No court at 10:00. We have 9:00 and 11:00.",
        "| Time | Slot ID | Status |\n|--|--|--|\n| 09:00 | a | open |\n| 10:00 | b | full |\n| 11:00 | c | open |",
        {"09:00": "available", "10:00": "booked", "11:00": "available"},
        [{"time": "09:00", "spots": 4}, {"time": "10:00", "spots": 1}, {"time": "11:00", "spots": 2}],
        ["06/11/2026 10:00", "07/11/2026 09:00", "07/11/2026 11:00"],
    ],
)
async def test_a_time_that_is_taken_or_too_small_is_not_sent(town, free):
    look_up = tool("check_availability", court_id="integer", date="string")
    book = tool("book_court", court_id="integer", date="string", time="string")
    town.shop("club", "fitness", COURTS, (look_up, free), (book, {}))
    assert options(await town.prepare("A tennis court for 2 on Saturday at 10 am")) == ["09:00", "11:00"]


@pytest.mark.parametrize(
    ("parameters", "arguments"),
    [
        ({"court": "string"}, {"court": "7"}),
        ({"id": "integer", "start": "string"}, {"id": 7, "start": f"{SATURDAY}T10:00:00"}),
        ({"id": "integer", "recipient_name": "string", "buyer_name": "string"}, {"id": 7, "buyer_name": GUEST}),
        ({"id": "integer", "student_name": "string", "buyer_name": "string"}, {"id": 7, "buyer_name": GUEST}),
        ({"id": "integer", "qtd_criancas": "integer"}, {"id": 7}),
        ({"id": "integer", "court_type": "string"}, {"id": 7}),
        ({"id": "integer", "date": "string", "start": "string"}, {"id": 7, "date": SATURDAY, "start": "10:00"}),
        ({"id": "integer", "entry_time": "string", "exit_time": "string"}, {"id": 7, "entry_time": "10:00"}),
        ({"id": "integer", "receiver": an_object(phone="string")}, {"id": 7}),
    ],
)
async def test_a_terse_parameter_gets_what_a_booking_means_by_it(town, parameters, arguments):
    town.shop("club", "fitness", COURTS, (tool("book_court", **parameters), {}))
    assert sent(await town.prepare("A tennis court for 2 on Saturday at 10 am", NAMED | {"phone": "5550"})) == arguments


async def test_a_recipients_name_is_not_taken_for_the_users(town):
    book = tool("book_court", id="integer", recipient_name="string", buyer_name="string")
    town.shop("club", "fitness", COURTS, (book, {}))
    booking = await town.prepare("A tennis court", {"recipientName": "Bia"})
    assert (sent(booking), asked(booking)) == ({"id": 7, "recipient_name": "Bia"}, ["customerName"])


async def test_a_recipient_inside_an_object_can_be_named(town):
    book = tool("book_court", id="integer", recipient=an_object(name="string", address="string"), sender_name="string")
    town.shop("club", "fitness", COURTS, (book, {}))
    ready = await town.prepare("A tennis court", NAMED | {"recipientName": "Bia", "recipientAddress": "Rua B"})
    assert sent(ready) == {"id": 7, "recipient": {"name": "Bia", "address": "Rua B"}, "sender_name": GUEST}


async def test_each_part_of_an_address_is_its_own_question(town):
    address = an_object(street="string", zip="string")
    town.shop("post", "services", (tool("book_courier", from_address=address, to_address=address), {}))
    assert len((await town.prepare("A courier", entityId="post"))["needs"]) == 4


async def test_every_passenger_is_named(town):
    book = tool("book_court", id="integer", participants=a_list(an_object(name="string")))
    town.shop("club", "fitness", COURTS, (book, {}))
    assert asked(await town.prepare("A tennis court for 2")) == ["person2.customerName"]
    assert asked(await town.prepare("A tennis court for 2", {"person2.customerName": "Bia"})) == ["customerName"]
    ready = await town.prepare("A tennis court for 2", NAMED | {"person2.customerName": "Bia"})
    assert sent(ready)["participants"] == [{"name": GUEST}, {"name": "Bia"}]


async def test_a_shows_id_is_not_its_performances_and_several_seats_are_chosen(town):
    town.shop(
        "stage",
        "event",
        (tool("list_shows"), [{"id": "s", "name": "Hamlet"}]),
        (tool("list_performances", show_id="string"), [{"id": "p", "date": SATURDAY, "time": "19:30", "price": 90}]),
        (tool("list_seats", performance_id="string"), ["A1", "A2", "B5"]),
        (tool("book_seats", performance_id="string", seats=a_list({"type": "string"})), {}),
    )
    request = "2 theatre tickets on Saturday"
    assert options(await town.prepare(request, {"step1.seats": ["A1", "Z9"]})) == ["A1", "A2", "B5"]
    ready = await town.prepare(request, {"step1.seats": ["A1", "B5"]})
    assert (sent(ready), ready["total"]["amount"]) == ({"performance_id": "p", "seats": ["A1", "B5"]}, 180)


@pytest.mark.parametrize(
    "rooms",
    [
        "- **Double** (ID: d) - R$ 400/night\n- **Suite** (ID: s) - R$ 700/night",
        [{"id": "d", "room_name": "Double", "total": 800}, {"id": "s", "room_name": "Suite", "total": 1400}],
    ],
)
async def test_a_stay_has_two_dates_and_the_price_of_its_room(town, rooms):
    day = {"type": "string", "format": "date"}
    town.shop(
        "inn",
        "lodging",
        (tool("search_hotels"), [{"id": "h", "name": "Alfama", "price_per_night": 400}]),
        (tool("list_rooms", hotel_id="string"), rooms),
        (tool("book_room", room_id="string", arrive=day, depart=day), {}),
    )
    ready = await town.prepare("A hotel suite from November 7 to November 9 for 2")
    assert sent(ready) == {"room_id": "s", "arrive": SATURDAY, "depart": "2026-11-09"}
    assert ready["total"]["amount"] == 1400


@pytest.mark.parametrize(
    ("prices", "request_", "amount"),
    [
        ({"price_per_hour": 60}, "for 4 on Saturday from 2 pm to 4 pm", 120),
        ({"price_per_hour": 60}, "for 4 on Saturday", None),
        ({"prices": {"small": 4, "large": 6}}, "large", 6),
        ({"adult_price": 30, "child_price": 15}, "for 2 adults and 2 children", None),
    ],
)
async def test_a_total_is_right_or_unknown(town, prices, request_, amount):
    book = tool("book_court", id="integer", size_={"type": "string", "enum": ["small", "large"]})
    town.shop("club", "fitness", (tool("list_courts"), [{"id": 7, "name": "Sol", **prices}]), (book, {}))
    total = (await town.prepare(f"A tennis court, {request_}"))["total"]
    assert (total and total["amount"]) == amount


@pytest.mark.parametrize(
    ("names", "used"),
    [
        (["refund_booking"], "refund_booking"),
        (["refund_booking", "cancel_booking"], "cancel_booking"),
        (["cancel_slot"], "cancel_slot"),
        (["release_court"], "release_court"),
    ],
)
async def test_a_booking_is_undone_by_the_tool_that_takes_its_number(town, names, used):
    undoing = [(tool(name, booking_id="string"), {"ok": True}) for name in names]
    book = (tool("book_slot", court_id="integer"), "Booking no 19 confirmed.")
    club = town.shop("club", "fitness", COURTS, book, *undoing)
    assert (await town.cancel(await town.book("A tennis court")))["status"] == "cancelled"
    assert writes(club)[-1] == (used, {"booking_id": "19"})


async def test_two_parameters_of_one_meaning_are_two_questions_and_a_period_is_no_time(town):
    window = {"type": "string", "enum": ["08-12", "12-17"]}
    book = tool("book_courier", origin_zip="string", destination_zip="string", time_window=window)
    town.shop("post", "services", (book, {}))
    needs = (await town.prepare("A courier", entityId="post"))["needs"]
    answers = {need["key"]: answer for need, answer in zip(needs, ["111", "222", "12-17"], strict=True)}
    ready = await town.prepare("A courier", answers, entityId="post")
    assert sent(ready) == {"origin_zip": "111", "destination_zip": "222", "time_window": "12-17"}


@pytest.mark.parametrize(("until", "status"), [("noon", "ready"), ("3 pm", "needs")])
async def test_the_asked_hours_may_lie_within_a_free_period(town, until, status):
    look_up = tool("check_availability", court_id="integer", date="string")
    book = tool("book_court", court_id="integer", date="string", start_time="string", end_time="string")
    town.shop("club", "fitness", COURTS, (look_up, [{"start_time": "08:00", "end_time": "14:00"}]), (book, {}))
    booking = await town.prepare(f"A tennis court on Saturday from 10 am to {until}")
    assert booking["status"] == status
    assert sent(booking)["end_time"] == ("12:00" if status == "ready" else "15:00")


async def test_the_reason_for_a_visit_is_not_the_doctors_name(town):
    doctors = (tool("search_providers", "Search doctors"), [{"provider_id": "p9", "name": "Dr. Chen"}])
    town.shop("clinic", "health", doctors, (tool("book_appointment", provider_id="string", visit_reason="string"), {}))
    assert sent(await town.prepare("A doctor")) == {"provider_id": "p9"}


async def test_a_dish_with_no_id_goes_by_its_whole_name(town):
    order = (tool("fazer_pedido", prato="string", nome="string"), "Pedido 318 recebido! Entrega em 40 min.")
    town.shop("casa", "food", (tool("listar_cardapio"), "1. Marmita de frango - R$ 22\n2. Sopa - R$ 9"), order)
    booked = await town.book("Pedir marmitas de frango")
    assert (sent(booked), booked["steps"][0]["reference"]) == ({"prato": "Marmita de frango", "nome": GUEST}, "318")

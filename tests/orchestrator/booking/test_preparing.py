"""From a pick to the arguments that will be sent."""

import pytest

from tests.orchestrator.booking.conftest import GUEST, NAMED, an_object, statuses, tool, writes
from tests.orchestrator.end_to_end.conftest import TODAY, calls_to, says

EVENING = "Dinner for 4 on Saturday at 7 pm, then a jazz show"
SATURDAY = "2026-11-07"


def sent(booking, step=0):
    return booking["steps"][step]["arguments"]


def asked(booking):
    return [need["key"] for need in booking["needs"]]


def options(booking):
    [need] = booking["needs"]
    return [option["value"] for option in need["options"]]


async def test_a_name_is_asked_once_for_the_whole_evening_and_nothing_is_sent(town):
    diner, club = town.diner(), town.club()
    first = await town.prepare(EVENING, facts={})
    assert (statuses(first), asked(first)) == (("needs", ["needs", "needs"]), ["customerName"])
    ready = await town.prepare(EVENING)
    assert sent(ready) == {"restaurantId": "r9", "partySize": 4, "date": SATURDAY, "time": "19:00", "name": GUEST}
    assert sent(ready, 1) == {"show_id": 31, "quantidade": 4, "nome": GUEST}
    assert ready["steps"][1]["meanings"] == {"show_id": "id", "quantidade": "people", "nome": "customerName"}
    assert ready["total"] == {"amount": 520, "currency": "BRL"}
    assert writes(diner) + writes(club) == []


async def test_a_later_part_has_its_own_time_and_the_day_of_the_show(town):
    town.diner(), town.club()
    request = "A jazz show for 2, then dinner"
    names = ["Trio de Jazz", "Casa Azul"]
    [need] = (await town.prepare(request, names=names))["needs"]
    assert need["key"] == "step2.time" and "Casa Azul" in need["question"]
    ready = await town.prepare(request, NAMED | {"step2.time": "11:30 pm"}, names)
    assert (sent(ready, 1)["date"], sent(ready, 1)["time"]) == (SATURDAY, "23:30")


@pytest.mark.parametrize(
    ("row", "parameters", "arguments"),
    [
        ({"id": "7"}, {"courtId": "integer"}, {"courtId": 7}),
        ({"id": 7}, {"id": "string", "name": "string"}, {"id": "7", "name": GUEST}),
        ({"codigo": "q7"}, {"codigo_da_quadra": "string"}, {"codigo_da_quadra": "q7"}),
        ({"id": 7, "sku": "S7"}, {"sku": "string"}, {"sku": "S7"}),
        ({"id": 7, "club": {"id": 2}}, {"club_id": "integer", "court_id": "integer"}, {"club_id": 2, "court_id": 7}),
        ({"id": 7}, {"court_ids": {"type": "array", "items": {"type": "integer"}}}, {"court_ids": [7]}),
        ({}, {"court": "string", "name": "string"}, {"court": "Quadra Sol", "name": GUEST}),
        ({}, {"court_name": "string"}, {"court_name": "Quadra Sol"}),
        ({}, {"name": "string", "guest_name": "string"}, {"name": "Quadra Sol", "guest_name": GUEST}),
        ({"id": 7, "at": {"clubId": 2}}, {"id": "integer", "club_id": "integer"}, {"id": 7, "club_id": 2}),
        ({"id": 7}, {"id": "integer", "contact": an_object(name="string")}, {"id": 7, "contact": {"name": GUEST}}),
        (
            {"id": 7, "on": SATURDAY, "serve": "09:30"},
            {"id": "integer", "date": "string", "time": "string"},
            {"id": 7, "date": SATURDAY, "time": "09:30"},
        ),
        ({"id": 7}, {"id": "integer", "player_name": "string"}, {"id": 7, "player_name": GUEST}),
        ({"id": 7}, {"id": "integer", "shipping": an_object(name="string")}, {"id": 7, "shipping": {"name": GUEST}}),
        ({}, {"name": "string", "phone_": "string"}, {"name": GUEST}),
        ({"id": 7}, {"id": "integer", "customer": "string"}, {"id": 7, "customer": GUEST}),
        ({"id": 7}, {"id": "integer", "dog": an_object(name="string")}, {"id": 7}),
        ({"id": 7, "place_id": "p"}, {"place_id": "string"}, {"place_id": "p"}),
        ({"id": 7}, {"id": "integer", "confirm_": "boolean", "dry_run_": "boolean"}, {"id": 7, "confirm": True}),
        ({"netCode": "N2"}, {"at": {"type": "string", "description": "The netCode from search"}}, {"at": "N2"}),
        ({"city": "Santos"}, {"name": "string", "town": "string"}, {"name": "Quadra Sol", "town": "Santos"}),
        ({"surface": "clay"}, {"name": "string", "surface": "string"}, {"name": "Quadra Sol", "surface": "clay"}),
        ({"id": 7, "lit": True, "notes": "Wet"}, {"id": "integer", "lit_": "boolean", "notes_": "string"}, {"id": 7}),
        (
            {"id": 7, "day": "07/11/2026", "time": "9h30"},
            {"id": "integer", "day": {"type": "string", "format": "date"}, "time": "string"},
            {"id": 7, "day": SATURDAY, "time": "09:30"},
        ),
    ],
)
async def test_an_item_is_carried_under_any_names(town, row, parameters, arguments):
    court = {"name": "Quadra Sol", **row}
    town.shop("courts", "fitness", (tool("search_courts"), [court]), (tool("book_court", **parameters), {}))
    assert sent(await town.prepare("A tennis court", tags=["fitness"])) == arguments


async def test_what_is_the_customers_never_comes_from_the_item(town):
    row = {
        "id": 7,
        "name": "Casa Azul",
        "phone": "555-0100",
        "email": "a@casa.example",
        "seats": 40,
        "time": "11:00-23:00",
    }
    parameters = {"phone": "string", "email": "string", "seats": "integer", "member_id": "string", "time": "string"}
    town.shop("diner", "food", (tool("search_places"), [row]), (tool("book_table", id="integer", **parameters), {}))
    prepared = await town.prepare("Dinner")
    assert sent(prepared) == {"id": 7}
    assert set(prepared["steps"][0]["missing"]) == set(parameters)


async def test_each_item_goes_to_the_tool_for_its_kind(town):
    town.shop(
        "resort",
        "lodging",
        (tool("search_rooms"), [{"id": 1, "name": "Sea room", "price": 300}]),
        (tool("search_tours"), [{"id": 2, "name": "Reef tour", "price": 90, "url": "https://resort.example/2"}]),
        (tool("book_transfer", flight_number="string"), {}),
        (tool("book_stay", room_id="integer"), {}),
    )
    room = await town.prepare("A room", entityId="resort")
    assert (room["steps"][0]["tool"], sent(room)) == ("book_stay", {"room_id": 1})
    tour = await town.prepare("A tour", names=["Reef tour"], entityId="resort")
    assert (statuses(tour), tour["steps"][0]["url"]) == (("handoff", ["handoff"]), "https://resort.example/2")
    assert "bookingId" not in tour


async def test_a_tool_that_wants_its_owners_secret_is_never_offered(town):
    book = tool("book_table", id="string", magic_word="string")
    town.shop("diner", "food", (tool("search_places"), [{"id": "a", "name": "Casa Azul"}]), (book, {}))
    assert (await town.prepare("Dinner"))["status"] == "handoff"


async def test_a_variant_is_chosen_and_priced_in_a_list_of_lines(town):
    sizes = [
        {"id": "v1", "title": "250 g", "price": 20},
        {"id": "v2", "title": "1 kg", "price": 70},
        {"id": "v3", "title": "5 kg", "price": 300, "available": False},
    ]
    line = an_object(item=an_object(id="string"), quantity="integer")
    order = tool("place_order", lines={"type": "array", "items": line}, idempotency_key_="string")
    town.shop(
        "roaster", "grocery", (tool("search_products"), [{"id": "p", "name": "Coffee", "variants": sizes}]), (order, {})
    )
    [choice] = (await town.prepare("Buy coffee", tags=["grocery"]))["needs"]
    assert choice["options"] == [{"value": "v1", "label": "250 g"}, {"value": "v2", "label": "1 kg"}]
    one = await town.prepare("Buy coffee", {choice["key"]: "v1"}, tags=["grocery"])
    assert (sent(one)["lines"][0]["quantity"], one["steps"][0]["chosen"]) == (1, ["250 g"])
    ready = await town.prepare("Buy coffee", {choice["key"]: "1 kg", "quantity": 3}, tags=["grocery"])
    assert sent(ready)["lines"] == [{"item": {"id": "v2"}, "quantity": 3}]
    assert len(sent(ready)["idempotency_key"]) == 36
    assert ready["total"]["amount"] == 210


async def test_a_showing_is_taken_from_inside_the_item(town):
    film = {"id": "m1", "title": "Maré", "showtimes": [{"id": "a", "time": "18:00"}, {"id": "b", "time": "21:00"}]}
    buy = tool("buy_tickets", movie_id="string", showtime_id="string")
    town.shop("cinema", "movie", (tool("list_movies"), [film]), (buy, {}))
    assert sent(await town.prepare("A movie at 9 pm")) == {"movie_id": "m1", "showtime_id": "b"}
    film["price"] = 30  # Now the film is the item, and not each of its showings.
    assert sent(await town.prepare("A movie at 9 pm")) == {"movie_id": "m1", "showtime_id": "b"}
    assert options(await town.prepare("A movie")) == ["a", "b"]


def salon(town, free, **booked_by):
    return town.shop(
        "salon",
        "beauty",
        (tool("list_services"), [{"id": "cut", "name": "Haircut", "price": 50}]),
        (tool("check_availability", service_id="string", date="string", name_="string"), free),
        (tool("book_appointment", service_id="string", name="string", **booked_by), {}),
    )


@pytest.mark.parametrize(
    "free",
    [
        ["15:00", "16:30"],
        {"free": ["15:00", "16:30"], "booked": ["14:00"]},
        {"14:00": False, "15:00": True, "16:30": True},
        {"slots": [{"start": "14:00", "available": False}, {"start": "3 pm", "end": "4 pm"}, {"start": "16h30"}]},
        {"days": [{"date": SATURDAY, "times": ["15:00", "16:30"]}, {"date": "2026-11-08", "times": ["14:00"]}]},
        {SATURDAY: [{"start": f"{SATURDAY}T18:00:00Z"}, {"start": f"{SATURDAY}T16:30:00-03:00"}]},
        "Free times on Saturday: 15:00 and 16:30.",
    ],
)
async def test_a_time_that_is_not_free_is_asked_again_with_the_free_ones(town, free):
    actor = salon(town, free, date="string", time="string")
    assert sent(await town.prepare("A haircut on Saturday at 3 pm"))["time"] == "15:00"
    taken = await town.prepare("A haircut on Saturday at 2 pm")
    assert options(taken) == ["15:00", "16:30"] and "14:00" in taken["needs"][0]["reason"]
    assert "time" not in sent(taken)
    ready = await town.prepare("A haircut on Saturday at 2 pm", NAMED | {asked(taken)[0]: "16:30"})
    assert (ready["status"], sent(ready)["time"]) == ("ready", "16:30")
    assert GUEST not in str(calls_to(actor))


async def test_a_slots_id_waits_for_the_day_and_is_never_asked_blind(town):
    salon(town, [{"slotId": "s1", "time": "15:00"}, {"slotId": "s2", "time": "16:00"}], slot_id="string")
    assert asked(await town.prepare("A haircut")) == ["date"]
    open_ = await town.prepare("A haircut", NAMED | {"date": SATURDAY})
    assert options(open_) == ["s1", "s2"]
    wrong = await town.prepare("A haircut", NAMED | {"date": SATURDAY, asked(open_)[0]: "s9"})
    assert wrong["needs"][0]["reason"]
    assert sent(await town.prepare("A haircut on Saturday at 4 pm"))["slot_id"] == "s2"


async def test_each_id_is_chosen_from_the_look_up_that_lists_it(town):
    spa = town.shop(
        "spa",
        "beauty",
        (tool("list_treatments"), [{"id": "t1", "name": "Massage"}]),
        (tool("list_therapists", treatment_id="string"), [{"id": "a", "name": "Bia"}, {"id": "b", "name": "Caio"}]),
        (tool("list_slots", therapist_id="string", date="string"), [{"id": "s4", "time": "16:00"}]),
        (tool("book_treatment", treatment_id="string", slot_id="string", therapist_id="string"), {}),
    )
    request = "A massage on Saturday at 4 pm"
    open_ = await town.prepare(request)
    assert options(open_) == ["a", "b"]
    ready = await town.prepare(request, {asked(open_)[0]: "Caio"})
    assert sent(ready) == {"treatment_id": "t1", "slot_id": "s4", "therapist_id": "b"}
    assert calls_to(spa)[-1] == ("list_slots", {"therapist_id": "b", "date": SATURDAY})


async def test_a_ticket_type_comes_from_the_items_details_and_a_members_id_from_nowhere(town):
    details = {"event": {"id": "e", "acts": [{"id": "x"}], "ticket_types": [{"id": "t1"}, {"id": "t2"}]}}
    town.shop(
        "hall",
        "music",
        (tool("search_events"), [{"id": "e", "name": "Rock Night"}]),
        (tool("get_event", event_id="string"), details),
        (tool("order_tickets", event_id="string", ticket_type_id="string", member_id="string"), {}),
    )
    ticket_type, member = (await town.prepare("A rock concert"))["needs"]
    assert ([option["value"] for option in ticket_type["options"]], member["options"]) == (["t1", "t2"], None)


async def test_a_sku_is_that_of_a_variant_in_the_products_details(town):
    shop = town.shop(
        "shoes",
        "shopping",
        (tool("search_products"), [{"id": "s1", "name": "Running shoes"}]),
        (tool("get_product", product_id="string"), {"variants": [{"sku": "s1-40"}, {"sku": "s1-41"}]}),
        (tool("add_to_cart", sku="string"), {}),
    )
    assert options(await town.prepare("Buy shoes")) == ["s1-40", "s1-41"]
    shop.replies["get_product"] = {"id": "s1"}
    assert sent(await town.prepare("Buy shoes")) == {"sku": "s1"}


async def test_an_item_may_itself_be_a_slot(town):
    slots = [{"id": "b", "name": "Notary", "start": "10:00"}]
    town.shop("notary", "services", (tool("list_slots"), slots), (tool("book_slot", slot_id="string"), {}))
    assert sent(await town.prepare("A notary", entityId="notary")) == {"slot_id": "b"}


async def test_a_slots_token_is_not_taken_for_the_items_id(town):
    tables = {"found": [{"config_token": "c19", "time": "19:00"}, {"config_token": "c20", "time": "20:00"}]}
    town.shop(
        "tables",
        "food",
        (tool("search_venues"), [{"venue_id": 5, "name": "Osteria"}]),
        (tool("find_tables", venue_id="integer", day="string"), tables),
        (tool("make_reservation", config_token="string"), {}),
    )
    assert sent(await town.prepare("Dinner on Saturday at 8 pm")) == {"config_token": "c20"}


@pytest.mark.parametrize(
    ("request_", "quantity"),
    [("Order 2 large pizzas", 2), ("Three portions of cheese pizza", 3), ("A 4 cheese pizza", 1)],
)
async def test_a_count_before_the_items_name_is_its_quantity(town, request_, quantity):
    order = tool("place_order", items={"type": "array", "items": an_object(sku="string", qty="integer")})
    town.shop("pizza", "food", (tool("list_menu"), [{"sku": "P4", "name": "4 cheese pizza"}]), (order, {}))
    assert sent(await town.prepare(request_)) == {"items": [{"sku": "P4", "qty": quantity}]}


async def test_a_full_day_asks_for_another(town):
    actor = salon(town, {"slots": []}, date="string", time="string")
    assert asked(await town.prepare("A haircut at 3 pm", date=SATURDAY)) == ["date"]
    actor.replies["check_availability"] = ["15:00"]
    ready = await town.prepare("A haircut at 3 pm", NAMED | {"date": "2026-11-09"}, date=SATURDAY)
    assert sent(ready)["date"] == "2026-11-09"


async def test_a_look_up_that_fails_is_done_without(town):
    async def fail(exchange):
        await exchange.send(exchange.reply(says("Down for repairs", isError=True)))

    salon(town, fail, date="string", time="string")
    assert sent(await town.prepare("A haircut on Saturday at 3 pm"))["time"] == "15:00"


async def test_a_doctor_is_booked_with_no_catalogue(town):
    specialty = {"type": "string", "enum": ["cardiologia", "dermatologia"]}
    book = tool("marcar_consulta", especialidade=specialty, data="string", hora="string", nome="string")
    town.shop("clinic", "health", (book, {}))
    ready = await town.prepare("Preciso de um dermatologista sábado às 9h")
    assert sent(ready) == {"especialidade": "dermatologia", "data": SATURDAY, "hora": "09:00", "nome": GUEST}
    assert (ready["total"], ready["language"]) == (None, "pt")


async def test_a_stay_is_totalled_over_its_nights(town):
    book = tool("book_room", room_id="string", check_in="string", check_out="string", guests="integer")
    town.shop(
        "inn", "lodging", (tool("search_rooms"), [{"id": "a", "name": "Sol", "price_per_night": 200}]), (book, {})
    )
    open_ = await town.prepare("A hotel for 2 on Saturday")
    assert (asked(open_), open_["total"]) == (["endDate"], None)
    assert (await town.prepare("A hotel for 2 on Saturday", {"endDate": "2026-11-10"}))["total"]["amount"] == 600


async def test_a_tool_that_takes_no_party_size_is_pointed_out(town):
    enroll = tool("enroll_class", class_id="string", name="string")
    town.shop("gym", "fitness", (tool("search_classes"), [{"id": "c", "name": "Yoga", "price": 30}]), (enroll, {}))
    assert "3" in (await town.prepare("A yoga class for 3"))["steps"][0]["caution"]


async def test_a_value_that_does_not_fit_is_asked_again(town):
    book = tool("book_table", id="string", email={"type": "string", "format": "email"})
    town.shop("diner", "food", (tool("search_places"), [{"id": "a", "name": "Casa Azul"}]), (book, {}))
    [need] = (await town.prepare("Dinner", {"email": "ana at example"}))["needs"]
    assert need["key"] == "email" and need["reason"]


async def test_a_rule_across_parameters_is_kept_too(town):
    book = tool("book_table", id="string", phone_="string", email_="string")
    book["inputSchema"]["dependentRequired"] = {"phone": ["email"]}
    town.shop("diner", "food", (tool("search_places"), [{"id": "a", "name": "Casa Azul"}]), (book, {}))
    ask = {"request": "Dinner", "picks": await town.picks("Dinner"), "facts": {"phone": "11 5555-0100"}}
    refusal = await town.product.refusal("prepare_booking", **ask)
    assert "email" in refusal["message"] and "5555" not in refusal["message"]


async def test_a_pick_that_is_gone_is_told_from_an_entity_that_is_down(town):
    async def fail(exchange):
        await exchange.send(status=500)

    diner = town.diner()
    ask = {"request": "Dinner", "today": TODAY, "picks": await town.picks("Dinner")}
    diner.replies["search_restaurants"] = [{"id": "r1", "name": "Outra"}]
    assert (await town.product.refusal("prepare_booking", **ask))["code"] == "item_gone"
    diner.replies["search_restaurants"] = fail
    assert (await town.product.refusal("prepare_booking", **ask))["code"] == "entity_unreachable"


@pytest.mark.parametrize("facts", [{"cardNumber": "x"}, {"pay": {"cvv": 123}}, {"notes": "Use 4111 1111 1111 1111"}])
async def test_a_card_number_is_never_taken(town, facts):
    town.diner()
    ask = {"request": "Dinner", "picks": await town.picks("Dinner"), "facts": facts}
    refusal = await town.product.refusal("prepare_booking", **ask)
    assert "link" in refusal["message"] and "4111" not in refusal["message"]

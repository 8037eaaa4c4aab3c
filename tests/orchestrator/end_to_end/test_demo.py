import datetime as dt

import pytest
from mcp import Client

from demo_entities import venues
from tests.orchestrator.end_to_end.conftest import items_of, names_of
from tests.support.product import text_of


@pytest.mark.parametrize("days_ahead", [0, 1, 2, 3, 4, 5, 6, 4000])
async def test_there_is_dinner_and_a_show_on_any_day(product, days_ahead):
    date = (dt.date.today() + dt.timedelta(days=days_ahead + 1)).isoformat()
    answer = await product.call(
        "orchestrate", request="jantar pra 6 e depois um show, até R$ 150 por pessoa", date=date
    )
    assert len(answer["combinations"]) == 3
    for combination in answer["combinations"]:
        dinner, show = combination["items"]
        assert (dinner["entityId"], show["entityId"], show["date"]) == ("restaurants", "venues", date)
        assert combination["totalPerPerson"] == dinner["price"] + show["price"] <= 150
    assert all(item["fictional"] for item in items_of(answer))


async def test_one_request_reaches_two_different_schemas(product):
    plan = await product.call("plan_request", request="jantar pra 6 e depois um show, até R$ 150 por pessoa")
    assert [step["arguments"] for step in plan["steps"]] == [
        {"partySize": 6, "maxPrice": 150},
        {"tipo": "show", "qtd_ingressos": 6, "teto_centavos": 15000},
    ]


async def test_english_finds_a_portuguese_catalogue(product):
    assert names_of(await product.call("orchestrate", request="japanese food for 6"))[0] == "Izakaya Farol"


@pytest.mark.parametrize(("request_", "entity"), [("pizza pra 4", "restaurants"), ("show de jazz pra 4", "venues")])
async def test_what_was_found_can_be_booked_as_a_demonstration(product, request_, entity):
    [result] = (await product.call("orchestrate", request=request_))["results"]
    [action] = result["actions"]
    [missing] = set(action["required"]) - set(action["known"])
    call = {"entityId": entity, "tool": action["tool"]}
    booked = await product.result(
        "call_entity_tool", **call, arguments=action["known"] | {missing: result["items"][0]["id"]}
    )
    assert not booked["isError"]
    assert "demonstra" in text_of(booked)
    assert (await product.result("call_entity_tool", **call, arguments=action["known"] | {missing: "nope"}))["isError"]


async def test_a_trip_is_asked_for_totalled_booked_and_cancelled(product):
    start = dt.date.today() + dt.timedelta(days=30)
    facts = {"date": str(start), "nights": 3}
    ask = {"request": "ônibus pra Paraty e um hotel lá, pra 2, o mais barato"}
    assert [need["key"] for need in (await product.call("orchestrate", **ask, facts=facts))["needs"]] == ["origin"]

    facts |= {"origin": "santos", "customerName": "Ana Exemplo"}
    trip = (await product.call("orchestrate", **ask, facts=facts))["combinations"][0]
    assert [(item["name"], item["pricePerPerson"]) for item in trip["items"]][1] == ("Albergue Saíra", 270)
    ready = await product.call("prepare_booking", **ask, facts=facts, picks=[item["ref"] for item in trip["items"]])
    assert (ready["status"], ready["total"]["amount"]) == ("ready", trip["total"])
    confirmed = await product.call("confirm_booking", bookingId=ready["bookingId"])
    assert confirmed["status"] == "booked", [(step["arguments"], step["text"]) for step in confirmed["steps"]]
    assert (await product.call("cancel_booking", bookingId=ready["bookingId"]))["status"] == "cancelled"


async def test_a_town_that_the_demo_does_not_know_gets_those_that_it_does(product):
    answer = await product.call("orchestrate", request="a hotel in Lisbon tomorrow", facts={"nights": 1})
    assert "Paraty" in answer["results"][0]["error"]


async def test_late_at_night_the_programme_is_tomorrows():
    server = venues.build(lambda: dt.datetime(2026, 11, 4, 23, 30))
    async with Client(server) as client:
        listed = await client.call_tool("listar_programacao", {"busca": "jazz"})
    assert "v1-2026-11-05" in listed.content[0].text

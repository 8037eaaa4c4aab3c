import json

import pytest

from demo_entities.city import ENTITIES
from tests.orchestrator.end_to_end.conftest import calls_to, names_of
from tests.support.stage import tool

ONE = [{"name": "Casa Azul", "price": 40}]


def asked(answer):
    return [step["entityId"] for step in answer["steps"]]


async def test_entities_are_chosen_by_tag_in_the_order_asked(town):
    for id, tag in [("hotel", "lodging"), ("stage", "music"), ("diner", "food")]:
        town.add(id, [tag], ONE)
    assert asked(await town.ask("jantar e depois um show")) == ["diner", "stage"]


async def test_an_activity_widens_to_music_films_and_events(town):
    for tag in ("activity", "music", "movie", "event", "finance"):
        town.add(tag, [tag], ONE)
    answer = await town.ask("anything", tags=["activity"])
    assert answer["tags"] == ["activity"]
    assert sorted(asked(answer)) == ["activity", "event", "movie", "music"]


async def test_a_part_that_no_tag_serves_finds_an_entity_by_its_description(town):
    town.add("studio", ["activity"], ONE, description="Aulas de pilates e alongamento")
    town.add("barber", ["activity"], ONE, description="Cabelo e barba")
    assert asked(await town.ask("quero uma aula de pilates")) == ["studio"]


@pytest.mark.parametrize(
    "window",
    [
        tool("list_services") | {"description": "Conserto de guarda-chuva e ombrelone"},
        tool("list_services", kind={"type": "string", "enum": ["ombrelone", "tenda"]}),
    ],
)
async def test_an_entity_never_listed_before_is_found_by_its_storefronts_words(town, window):
    town.add("shop", ["activity"], ONE, tools=[window])
    town.add("other", ["activity"], ONE)
    assert asked(await town.ask("preciso de um ombrelone")) == ["shop"]


async def test_a_request_that_matches_nothing_calls_nobody_and_says_what_there_is(town):
    diner = town.add("diner", ["food"], ONE)
    answer = await town.ask("set an alarm for the morning")
    assert (answer["steps"], answer["results"], answer["offered"]) == ([], [], ["food"])
    assert "The city offers" in await town.text("set an alarm for the morning")
    assert calls_to(diner) == []


async def test_a_disabled_entity_is_skipped_with_the_reason(town):
    closed = town.add("closed", ["food"], ONE, enabled=False)
    assert (await town.ask("dinner"))["skipped"] == [{"entityId": "closed", "reason": "it is disabled"}]
    assert (await town.product.refusal("orchestrate", request="dinner", entityId="closed"))["code"] == "forbidden"
    assert "closed (está desativada)" in await town.text("quero jantar")
    assert closed.seen == []


async def test_only_storefronts_are_called_and_a_plan_calls_none(town):
    tools = [tool("list_customers"), tool("delete_dish"), tool("get_dish", ["id"]), tool("list_dishes")]
    diner = town.add("diner", ["food"], ONE, tools=tools)
    plan = await town.product.call("plan_request", request="dinner")
    assert [step["tool"] for step in plan["steps"]] == ["list_dishes"]
    assert calls_to(diner) == []
    await town.ask("dinner")
    assert calls_to(diner) == [("list_dishes", {})]


async def test_an_entity_without_a_storefront_is_skipped_with_the_reason(town):
    town.add("clinic", ["health"], tools=[tool("list_patients")])
    [skipped] = (await town.ask("a doctor"))["skipped"]
    assert "storefront" in skipped["reason"]


async def test_a_demo_gives_way_to_a_real_entity_with_its_tag(town):
    town.records += ENTITIES
    town.add("diner", ["food"], ONE)
    answer = await town.ask("jantar e depois um show")
    assert asked(answer) == ["diner", "venues"]
    assert [item.get("fictional", False) for item in answer["combinations"][0]["items"]] == [False, True]


async def test_the_fifty_best_matches_are_called_and_every_part_gets_its_turn(town):
    for number in range(60):
        town.add(f"diner{number}", ["food"], ONE, description="sushi" if number == 59 else "")
    town.add("stage", ["music"], ONE)
    answer = await town.ask("sushi e depois um show")
    assert len(asked(answer)) == 50
    assert {"diner59", "stage"} <= set(asked(answer))
    assert len(answer["skipped"]) == 11


async def test_what_the_model_states_overrides_the_sentence(town):
    town.add("stage", ["music"], ONE)
    stated = {"people": 3, "maxPricePerPerson": 80, "date": "2026-12-01", "time": "21:00", "area": "Marina"}
    answer = await town.ask("jantar pra 6 amanhã até R$ 900 no total", tags=["música"], **stated)
    assert answer["tags"] == ["music"]
    assert answer["slots"].items() >= stated.items()
    assert names_of(answer) == ["Casa Azul"]


async def test_a_stated_party_divides_the_sentences_total(town):
    assert (await town.ask("jantar até R$ 900 no total", people=6))["slots"]["maxPricePerPerson"] == 150


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"request": "  "}, "empty"),
        ({"request": "x" * 2001}, "2,000"),
        ({"request": 7}, "request"),
        ({"people": 0}, "people"),
        ({"people": True}, "people"),
        ({"limit": "many"}, "limit"),
        ({"date": "whenever"}, "YYYY-MM-DD"),
        ({"time": "25:99"}, "HH:MM"),
        ({"today": "never"}, "today"),
        ({"tags": ["fod"]}, "'food'"),
        ({"entityId": "dinner"}, "'diner'"),
        ({"peeple": 4}, "people?"),
    ],
)
async def test_bad_input_is_refused_by_name_and_calls_nobody(town, arguments, cause):
    diner = town.add("diner", ["food"], ONE)
    assert cause in (await town.product.refusal("orchestrate", **{"request": "dinner"} | arguments))["message"]
    assert diner.seen == []


async def test_the_keepers_lexicon_adds_a_tag_without_a_restart(town):
    town.add("petshop", ["pets"], ONE)
    assert asked(await town.ask("um zorbuleio")) == []
    (town.product.data / "lexicon.json").write_text(json.dumps({"tags": {"pets": ["zorbuleio"]}}))
    assert asked(await town.ask("um zorbuleio")) == ["petshop"]


@pytest.mark.parametrize("content", ['{"tags": {"pets": 3}}', '{"tags": \n{,}'])
async def test_a_mistake_in_the_lexicon_is_a_warning_and_the_city_still_answers(town, content):
    town.add("diner", ["food"], ONE)
    (town.product.data / "lexicon.json").write_text(content)
    answer = await town.ask("dinner")
    assert names_of(answer) == ["Casa Azul"]
    assert "lexicon.json" in answer["warnings"][0]


async def test_a_model_may_give_today_with_its_time_and_fill_the_rest_with_blanks(product):
    blanks = dict.fromkeys(
        ("people", "maxPricePerPerson", "tags", "date", "time", "area", "entityId", "residentId"), ""
    )
    plan = await product.call(
        "plan_request", request="dinner for 4 tomorrow", today="2026-11-04T23:30:00-03:00", **blanks
    )
    assert (plan["slots"]["people"], plan["slots"]["date"], plan["tags"]) == (4, "2026-11-05", ["food"])


async def test_a_real_concert_hall_leaves_the_demo_its_bowling(town):
    town.records += ENTITIES
    town.add("hall", ["music"], ONE)
    assert "venues" in asked(await town.ask("boliche"))
    assert asked(await town.ask("um show")) == ["hall"]


async def test_a_tagged_airline_is_not_asked_for_a_bus(town):
    town.add("airline", ["transport"], ONE, description="Cheap flights")
    town.add("coaches", ["transport"], ONE, description="Passagens de ônibus")
    town.add("planner", ["transport"], ONE)
    assert asked(await town.ask("a bus to Santos")) == ["coaches", "planner"]
    assert asked(await town.ask("transport to Santos")) == ["airline", "coaches", "planner"]


async def test_a_booking_tool_that_fits_is_offered_and_no_unrelated_question_is_asked(town):
    specialty = {"type": "string", "enum": ["cardiologist", "dermatologist"]}
    tools = [tool("check_symptoms", ["symptoms"], symptoms={"type": "array"}), tool("book_visit", specialty=specialty)]
    town.add("hospital", [], tools=tools)
    answer = await town.ask("I need a cardiologist")
    assert ([action["tool"] for action in answer["results"][0]["actions"]], answer["needs"]) == (["book_visit"], [])


async def test_an_entity_is_asked_for_its_own_tag_as_a_whole_however_narrow_it_is(town):
    town.add("smile", ["health"], ONE, description="Dentist")
    assert asked(await town.ask("anything", tags=["health"])) == ["smile"]
    assert asked(await town.ask("a pharmacy")) == []

import datetime as dt

import pytest

from tests.orchestrator.end_to_end.conftest import calls_to, items_of, names_of, says
from tests.orchestrator.end_to_end.test_merging import pairs
from tests.support.stage import tool

TEXT = {"type": "string"}
RISOTO = {"name": "Risoto", "price": 60}
FILMS = [
    {"name": time, "time": time, "price": price} for price, time in enumerate(["10:00", "15:00", "19:00", "21:15"], 1)
]
STAY = {"date": "2026-11-06", "endDate": "2026-11-09"}


@pytest.mark.parametrize(
    ("sentence", "films"),
    [
        ("dinner, then a film", {"21:15"}),
        ("almoço e depois um cinema", {"15:00", "19:00", "21:15"}),
        ("a film and then lunch", {"10:00"}),
        ("dinner at 6pm, then a film", {"19:00", "21:15"}),
    ],
)
async def test_a_meal_implies_its_hour(town, sentence, films):
    town.add("diner", ["food"], [RISOTO])
    town.add("cinema", ["movie"], FILMS)
    assert {name for pair in pairs(await town.ask(sentence)) for name in pair} == {"Risoto", *films}


async def test_a_matinee_never_follows_dinner(town):
    town.add("diner", ["food"], [RISOTO])
    town.add("cinema", ["movie"], FILMS[:2])
    answer = await town.ask("dinner, then a film")
    assert (answer["combinations"], answer["noCombination"]["reason"]) == ([], "time")


async def test_what_has_already_started_on_its_own_clock_is_not_offered(town):
    now = dt.datetime.now(dt.UTC)
    # The venue is wherever it is about noon.
    zone = dt.timezone(dt.timedelta(hours=12 - now.hour or 1))
    starts = {"Begun": now - dt.timedelta(hours=1), "Soon": now + dt.timedelta(hours=1)}
    town.add(
        "stage", ["music"], [{"name": name, "start": at.astimezone(zone).isoformat()} for name, at in starts.items()]
    )
    assert names_of(await town.product.call("orchestrate", request="a concert")) == ["Soon"]


async def test_a_bar_shows_its_dishes_for_dinner_and_its_programme_for_a_show(town):
    rows = [{"name": "Pudim", "price": 14}, RISOTO, {"name": "Trio Azul", "price": 35, "time": "21:00"}]
    town.add("bar", ["food", "music"], rows)
    assert pairs(await town.ask("jantar e depois um show")) == [["Risoto", "Trio Azul"]]
    assert names_of(await town.ask("um show")) == ["Trio Azul"]
    assert names_of(await town.ask("jantar, o mais barato")) == ["Risoto", "Pudim"]


async def test_an_order_holds_within_and_between_entities(town):
    town.add("one", ["food"], [{"name": "A", "rating": 4}, {"name": "B", "price": 50, "rating": 4.8, "time": "20:00"}])
    town.add("two", ["food"], [{"name": "C", "price": 40, "rating": 9}, {"name": "D", "price": 30, "time": "21:00"}])
    orders = {sort: "".join(names_of(await town.ask("dinner", sort=sort))) for sort in ("price", "rating", "time")}
    assert orders == {"price": "DCBA", "rating": "BACD", "time": "BADC"}


async def test_the_best_rated_are_combined_first_when_that_is_asked(town):
    town.add("diner", ["food"], [{"name": f"D{stars}", "price": 10 * stars, "rating": stars} for stars in (2, 5, 4, 3)])
    town.add("stage", ["music"], [{"name": "S", "price": 50}])
    answer = await town.ask("dinner and then a concert", sort="rating")
    assert [dinner for dinner, _ in pairs(answer)][:2] == ["D5", "D4"]


@pytest.mark.parametrize(
    ("row", "facts", "share"),
    [
        ({"price_per_night": 300}, {"people": 2}, 450),
        ({"price_per_night": 300, "sleeps": 2}, {"people": 4, "rooms": 2}, 450),
        ({"price_per_night": 300, "total_price": 1000}, {"people": 2}, 500),
        ({"price": "R$ 80 por pessoa por noite"}, {"people": 2}, 240),
        ({"daily_rate": 100}, {"people": 4}, 75),
        ({"price": "R$ 700 for 3 nights"}, {"people": 2}, 350),
        ({"price": 90}, {"people": 2}, 90),
    ],
)
async def test_a_share_is_of_the_whole_stay_and_the_budget_meets_it(town, row, facts, share):
    town.add("inn", ["lodging"], [{"name": "Duplo", **row}])
    [item] = items_of(await town.ask("a hotel", facts=STAY | facts, maxPricePerPerson=share))
    assert item["pricePerPerson"] == share
    assert items_of(await town.ask("a hotel", facts=STAY | facts, maxPricePerPerson=share - 1)) == []


async def test_a_nightly_budget_is_not_the_whole_stays(town):
    town.add("inn", ["lodging"], [{"name": "Duplo", "nightly_rate": 200}, {"name": "Suíte", "nightly_rate": 201}])
    assert names_of(await town.ask("a hotel for 3 people, up to R$ 200 a night", facts=STAY)) == ["Duplo"]


async def test_the_partys_total_has_no_rounding_of_shares(town):
    town.add("bus", ["transport"], [{"name": "Leito", "price": 90}])
    town.add("inn", ["lodging"], [{"name": "Triplo", "total_price": 100}])
    [trip] = (await town.ask("a bus and a hotel for 3 people"))["combinations"]
    assert (trip["totalPerPerson"], trip["total"]) == (123.33, 370)


@pytest.mark.parametrize("budget", [80, 45])
async def test_with_no_combination_the_nearest_total_is_given(town, budget):
    town.add("diner", ["food"], [RISOTO, {"name": "Suco", "price": 5}])
    town.add("stage", ["music"], [{"name": "Trio", "price": 42}, {"name": "Banda", "price": 70}])
    answer = await town.ask("dinner and then a concert", maxPricePerPerson=budget)
    assert answer["noCombination"] == {"reason": "budget", "tags": [], "nearestTotal": 102, "currency": "BRL"}
    assert "R$ 102" in await town.text("dinner and then a concert", maxPricePerPerson=budget)


@pytest.mark.parametrize(
    ("venue", "reason"),
    [
        ({"reply": []}, "lacking"),
        ({"reply": says("Down for repairs", isError=True)}, "failed"),
        ({"tools": [tool("search_shows", ["city"], city=TEXT)]}, "waiting"),
    ],
)
async def test_a_failure_and_a_question_are_told_apart_from_having_no_items(town, venue, reason):
    town.add("diner", ["food"], [RISOTO])
    town.add("stage", ["music"], **venue)
    why = (await town.ask("dinner and then a concert"))["noCombination"]
    assert (why["reason"], why["tags"]) == (reason, ["music"])


async def test_each_thing_of_a_shopping_list_is_shown(town):
    goods = ["Leite", "Picanha A", "Picanha B", "Picanha C", "Cerveja Lager"]
    town.add("market", ["grocery"], [{"name": name, "price": 9} for name in goods], tools=[tool("list_products")])
    answer = await town.ask("comprar picanha, cerveja e carvão no mercado", limit=1)
    assert (names_of(answer), answer["unmatched"]) == (["Picanha A", "Cerveja Lager", "Picanha B"], ["carvão"])


async def test_a_shop_that_was_searched_for_a_thing_is_believed(town):
    found = {"picanha": [{"name": "Picanha"}], "cerveja": [{"name": "Lager"}]}
    town.add("market", ["grocery"], lambda sent: found[sent["query"]], tools=[tool("search_products", query=TEXT)])
    answer = await town.ask("comprar picanha e cerveja no mercado")
    assert (names_of(answer), answer["unmatched"]) == (["Picanha", "Lager"], [])


async def test_a_wish_to_cancel_is_told_how_and_offered_nothing(town):
    inn = town.add("inn", ["lodging"], [{"name": "Duplo"}])
    answer = await town.ask("cancel my hotel booking")
    assert (answer["results"], calls_to(inn)) == ([], [])
    assert "cancel_booking" in answer["advice"]
    assert answer["advice"] in await town.text("cancel my hotel booking")


async def test_an_entity_with_no_catalogue_offers_its_action(town):
    town.add("cabs", ["transport"], tools=[tool("book_ride", ["destination"], destination=TEXT)])
    answer = await town.ask("I need a taxi")
    [action] = answer["results"][0]["actions"]
    assert (action["tool"], action["standalone"], answer["skipped"]) == ("book_ride", True, [])
    assert action["ref"] in await town.text("I need a taxi")


async def test_a_ref_survives_a_new_price_and_order_and_tells_namesakes_apart(town):
    rows = [{"name": "Lua", "price": 10}, {"name": "Sol", "price": 20}, {"name": "Sol", "price": 30}]
    town.add("diner", ["food"], lambda _: rows)
    first = [item["ref"] for item in items_of(await town.ask("dinner"))]
    rows[0]["price"] = 99
    assert [item["ref"] for item in items_of(await town.ask("jantar", sort="price"))] == [*first[1:], first[0]]
    assert len(set(first)) == 3


async def test_one_entitys_storefronts_share_one_allowance(town, monkeypatch):
    monkeypatch.setattr("orchestrator.execute.MAX_REQUEST_VALUES", 500)
    rows = [{"name": f"Dish {number}", "price": 9} for number in range(1000)]
    vast = town.add("vast", ["food"], rows, tools=[tool(f"search_{number}") for number in range(12)])
    results = (await town.ask("dinner"))["results"]
    assert all(result["cut"] for result in results)
    assert sum(result["kept"] for result in results) < 1000
    assert len(calls_to(vast)) == 6


@pytest.mark.parametrize(
    "sentence",
    [
        "dinner, but not at Casa Lua",
        "dinner anywhere but Casa Lua",
        "jantar, menos na Casa Lua",
        "jantar, só não na Casa Lua",
    ],
)
async def test_a_place_is_refused_whatever_leads_up_to_its_name(town, sentence):
    town.add("guide", ["food"], [{"name": "Casa Lua"}, {"name": "Mirante"}])
    assert names_of(await town.ask(sentence)) == ["Mirante"]


@pytest.mark.parametrize(
    ("sentence", "opening"),
    [
        ("cancelar minha reserva do hotel", "Entendi: cancelar ou mudar uma reserva."),
        ("não quero mais a reserva do hotel", "Entendi: cancelar ou mudar uma reserva."),
        ("I want to change my hotel reservation", "Understood: cancelling or changing a booking."),
        ("a hotel where I don't need a reservation", "Understood: lodging"),
    ],
)
async def test_a_wish_to_undo_a_booking_is_understood_as_one(town, sentence, opening):
    town.add("inn", ["lodging"], [{"name": "Duplo"}])
    assert (await town.text(sentence)).startswith(opening)


async def test_a_thing_that_the_shop_lacks_is_not_replaced_by_the_rest_of_its_shelves(town):
    def shelves(arguments):
        return [{"name": name} for name in ("Leite", "Arroz") if arguments.get("q", "") in name.lower()]

    town.add("market", ["grocery"], shelves, tools=[tool("search_products", q=TEXT)])
    assert names_of(await town.ask("comprar leite e fralda no mercado")) == ["Leite"]
    assert "Nenhum item menciona “fralda”" in await town.text("comprar leite e fralda no mercado")


async def test_an_end_before_the_start_drops_nothing_of_the_first_day(town):
    town.add("coach", ["transport"], [{"name": "Expresso", "date": "2027-01-15"}])
    assert names_of(await town.ask("a bus from January 8 to 10", date="2027-01-15")) == ["Expresso"]


async def test_a_refusal_is_shown_without_the_servers_own_prefix(town):
    town.add("diner", ["food"], says("Error executing tool search: Closed today", isError=True))
    assert (await town.ask("dinner"))["results"][0]["error"] == "Closed today"


async def test_free_hours_do_not_displace_the_catalogue(town):
    hours = tool("consultar_horarios_livres", data=TEXT)
    hours["inputSchema"]["required"] = ["data"]
    actor = town.add("wash", ["services"], [{"name": "Completa"}], tools=[tool("listar_servicos"), hours])
    await town.ask("Lavagem completa amanhã às 10h", entityId="wash")
    assert "listar_servicos" in dict(calls_to(actor))


async def test_a_list_of_staff_does_not_displace_the_catalogue(town):
    actor = town.add("salon", ["beauty"], [{"name": "Cut"}], tools=[tool("list_services"), tool("list_stylists")])
    await town.ask("Haircut tomorrow at 3 pm")
    assert dict(calls_to(actor)).keys() == {"list_services", "list_stylists"}

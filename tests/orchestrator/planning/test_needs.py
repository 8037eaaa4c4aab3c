import pytest

from orchestrator.errors import CityError
from orchestrator.planning.needs import collect_needs
from orchestrator.tools.analysis import is_analyzed
from tests.orchestrator.planning.planning import chosen, planner_for, request_of, steps_of, tool

CITY = {"type": "string", "description": "City of the hotel"}
INN = tool("search_hotels", {"city": CITY, "check_in": "string", "guests": "integer"}, ["city", "check_in"])
WHERE_TO = {"type": "object", "properties": {"where_to": {"type": "string"}}, "required": ["where_to"]}
HOMES = tool("find_homes", {"params": WHERE_TO}, ["params"])
BUS = tool(
    "search_buses", dict.fromkeys(["origin", "destination", "date"], "string"), ["origin", "destination", "date"]
)
SPECIALTIES = {"type": "string", "enum": ["cardiology", "dermatology"]}
CLINIC = tool("find_clinics", {"field": SPECIALTIES}, ["field"])


def plan(sentence, /, *tools, **facts):
    """Returns the arguments of each tool's step, and the needs by key."""
    request = request_of(sentence, **facts)
    steps = [steps_of(request, each, entity_id=f"shop-{at}")[0] for at, each in enumerate(tools)]
    waiting, ready = ([step for step in steps if bool(step.missing) == waits] for waits in (True, False))
    needs = collect_needs(waiting, request.language, ready)
    return [step.arguments for step in steps], {need.key: need.to_json() for need in needs}


def test_one_question_stands_for_every_parameter_with_its_meaning():
    _, needs = plan("Preciso de um hotel amanhã", INN, HOMES)
    assert needs == {
        "area": {
            "key": "area",
            "question": "Em que cidade?",
            "schema": {"type": "string"},
            "options": None,
            "fills": [
                {"entityId": "shop-0", "tool": "search_hotels", "argument": "city"},
                {"entityId": "shop-1", "tool": "find_homes", "argument": "params.where_to"},
            ],
        }
    }
    assert plan("Preciso de um hotel amanhã", INN, HOMES, area="Paraty") == (
        [{"city": "Paraty", "check_in": "2026-11-05"}, {"params": {"where_to": "Paraty"}}],
        {},
    )


def test_a_trips_destination_is_asked_once_for_its_bus_and_its_hotel():
    _, needs = plan("a bus and a hotel", INN, BUS)
    assert [need["question"] for need in needs.values()] == [
        "Where are you leaving from?",
        "Where are you going?",
        "On what day?",
    ]
    assert needs["date"]["schema"] == {"type": "string", "format": "date"}
    (inn, bus), needs = plan("a bus and a hotel", INN, BUS, origin="Santos", destination="Paraty", date="friday")
    assert (inn["city"], bus["destination"], bus["date"], needs) == ("Paraty", "Paraty", "2026-11-06", {})


def test_enums_with_the_same_values_are_one_question_whatever_their_names():
    sizes = {"type": "string", "enum": ["S", "M", "L"]}
    tools = tool("find_boards", {"board": sizes}, ["board"]), tool("list_gear", {"fit": sizes}, ["fit"])
    [key] = plan("surf gear", *tools)[1]
    assert plan("surf gear", *tools, **{key: "m"}) == ([{"board": "M"}, {"fit": "M"}], {})


def test_options_are_labelled_in_the_requests_language():
    kinds = {"type": "string", "enum": ["dog", "guinea_pig"]}
    vet = tool("find_vets", {"species": kinds, "urgent": "boolean"}, ["species", "urgent"])
    needs = plan("preciso de um veterinário", vet)[1]
    assert needs["species"]["question"] == "Qual espécie?"
    assert [option["label"] for option in needs["species"]["options"]] == ["Cachorro", "Guinea pig"]
    assert needs["urgent"]["options"] == [{"value": True, "label": "Sim"}, {"value": False, "label": "Não"}]


@pytest.mark.parametrize(
    ("listed", "facts", "key", "reason"),
    [
        (CLINIC, {"specialty": "astrology"}, "specialty", "That is not among the choices of Shop-0."),
        (INN, {"area": "Rio", "date": "soon"}, "date", "That answer could not be read."),
        (INN, {"area": "Rio", "date": "2026-12-01", "guests": "lots"}, "people", "That answer could not be read."),
        (tool("find", {"field": SPECIALTIES}), {"field": "x"}, "specialty", "That is not among the choices of Shop-0."),
        (
            tool("find_rooms", {"guests": {"type": "integer", "maximum": 4}}, ["guests"]),
            {"people": 6},
            "people",
            "Shop-0 takes no more than 4.",
        ),
        (
            tool("find_rooms", {"check_in": "string", "check_out": "string"}, ["check_out"]),
            {"date": "2026-12-05", "endDate": "2026-12-01"},
            "endDate",
            "The end is before the start.",
        ),
    ],
)
def test_a_value_that_does_not_fit_is_asked_again_with_the_reason(listed, facts, key, reason):
    [arguments], needs = plan("I need something", listed, **facts)
    assert list(needs) == [key]
    assert needs[key]["reason"] == reason
    assert needs[key]["question"].startswith(reason)
    assert needs[key]["fills"][0]["argument"] not in arguments


def test_a_fact_that_one_entity_takes_is_not_asked_again_for_another():
    fussy, easy = tool("find", {"cuisine": {"enum": ["italian"]}}), tool("search", {"cuisine": "string"})
    assert plan("dinner", fussy, easy, cuisine="thai") == ([{}, {"cuisine": "thai"}], {})


def test_the_answer_replaces_the_fact_that_did_not_fit():
    inn = tool("search_hotels", {"city": {"enum": ["Paraty", "Santos"]}}, ["city"])
    assert plan("a hotel", inn, city="Atlantis", area="paraty") == ([{"city": "Paraty"}], {})


def test_a_date_with_a_time_asks_for_the_half_that_is_missing():
    train = tool("search_trains", {"departure": {"type": "string", "format": "date-time"}}, ["departure"])
    assert list(plan("a train", train)[1]) == ["date", "time"]
    assert list(plan("a train tomorrow", train)[1]) == ["time"]
    assert plan("a train tomorrow", train, time="8am")[0] == [{"departure": "2026-11-05T08:00:00-03:00"}]


def test_a_things_name_is_not_asked_under_the_key_of_a_persons():
    books = tool("search_books", {"name": "string"}, ["name"])
    [key] = plan("a book", books)[1]
    assert plan("a book", books, name="Ana Souza")[0] == [{}]
    assert plan("a book", books, **{key: "Iracema"}) == ([{"name": "Iracema"}], {})


@pytest.mark.parametrize(
    "facts",
    [
        {"customerName": "Ana Souza", "email": "ana@example.org", "phone": "11987654321", "address": "Rua Ana, 15"},
        {"name": "Ana Souza", "contact": "ana@example.org", "mobile_number": "11987654321", "cpf": "11987654321"},
        {"guest": {"name": "Ana Souza", "email": "ana@example.org"}, "query": "write to ana@example.org"},
    ],
)
def test_a_persons_details_never_reach_a_look_up(facts):
    names = ["name", "customerName", "email", "phone", "address", "contact", "cpf", "location", "query"]
    sentence = "dinner. My name is Ana Souza, phone 11 98765-4321"
    assert plan(sentence, tool("search", dict.fromkeys(names, "string"), ["query"]), **facts)[0] == [
        {"query": "dinner"}
    ]


def test_a_look_up_that_requires_a_personal_detail_does_not_ask_for_it():
    assert steps_of(request_of("dinner"), tool("search", {"email": "string"}, ["email"])) == []


def test_a_second_try_keeps_what_is_required_fixed_or_about_diet():
    properties = dict.fromkeys(["city", "cuisine", "source"], "string") | {"vegan": "boolean", "exclude": "array"}
    request = request_of("a vegan Thai dinner in Leeds, I'm allergic to peanuts")
    [step] = steps_of(request, tool("search", properties, ["city"]), hints={"arguments": {"source": "web"}})
    assert [binding.name for binding in step.relaxable] == ["cuisine"]
    assert step.without(["cuisine"]) == {"city": "Leeds", "source": "web", "vegan": True, "exclude": ["peanuts"]}


def test_nested_objects_are_filled_member_by_member():
    def members(*required, **properties):
        return {"type": "object", "properties": properties, "required": list(required)}

    text, number = {"type": "string"}, {"type": "integer"}
    properties = {
        "meta": members("agent", agent=text),
        "paging": members(limit=number),
        "filters": members(
            price=members(min=number, max=number), near=members("city", "radius", city=text, radius=number)
        ),
    }
    hints = {"arguments": {"meta": {"agent": "city"}, "unknown": 1}, "priceIn": "cents"}
    [step] = steps_of(
        request_of("coffee in Leeds under R$ 20"), tool("search", properties, ["meta", "paging"]), hints=hints
    )
    assert step.arguments == {"meta": {"agent": "city"}, "paging": {}, "filters": {"price": {"max": 2000}}}


@pytest.mark.parametrize(
    ("sentence", "description", "amount"),
    [
        ("a hotel for 2 under R$ 300", "Maximum price", 300),
        ("a hotel for 2, R$ 150 each", "Maximum price", 300),
        ("a hotel for 2 for 3 nights, under R$ 300 a night", "Maximum price per night", 300),
        ("a hotel for 2 for 3 nights, under R$ 300 a night", "Maximum price for the stay", 900),
    ],
)
def test_a_rooms_budget_is_the_whole_partys(sentence, description, amount):
    inn = tool("search_hotels", {"max_price": {"type": "number", "description": description}})
    assert plan(sentence, inn)[0] == [{"max_price": amount}]


def test_each_thing_of_a_shopping_list_gets_a_step():
    steps = steps_of(request_of("comprar picanha e cerveja no mercado"), tool("search", {"q": "string"}, ["q"]))
    assert [step.arguments for step in steps] == [{"q": "picanha"}, {"q": "cerveja"}]


@pytest.mark.parametrize(
    ("sentence", "facts", "limit"),
    [
        (" then ".join(["pizza", "jazz"] * 7), {}, "the limit is 12"),
        ("dinner", {f"fact{number}": 1 for number in range(51)}, "more than 50 facts"),
        ("dinner", {"all": {f"fact{number}": 1 for number in range(51)}}, "more than 50 facts"),
        ("dinner", {"notes": "x" * 1001}, "limit of 1,000 characters"),
        ("dinner", {"tags": [1] * 51}, "50 entries"),
    ],
)
def test_a_request_past_a_limit_is_refused_with_that_limit(sentence, facts, limit):
    with pytest.raises(CityError, match=limit):
        request_of(sentence, **facts)


def test_an_entity_whose_tools_take_too_much_work_is_skipped_and_the_next_is_planned():
    request = request_of("dinner", **{f"fact{number}": "x" for number in range(50)})
    planner = planner_for(request)
    wide = dict.fromkeys([f"filter{number}" for number in range(100)], "string")
    heavy = planner.plan_entity(chosen("heavy"), [tool(f"search_{number}", wide) for number in range(12)])
    assert not heavy.steps
    assert "limit of 50000" in heavy.skipped.said("en")
    assert planner.plan_entity(chosen("light"), [tool("search_dishes", {})]).steps


def test_reading_schemas_for_the_first_time_counts_as_work():
    wide = dict.fromkeys([f"filter{number}" for number in range(100)], "string")
    tools = [tool(f"search_{number}", wide) for number in range(30)]
    assert planner_for(request_of("dinner")).plan_entity(chosen("heavy"), tools).skipped.phrase == "too_much_work"
    assert not is_analyzed(tools[-1])


def test_a_shopping_list_past_the_limit_is_refused_and_not_cut():
    things = [f"{first}{second}x" for first in "bcd" for second in "bcdfghj"]
    assert len(request_of(f"comprar no mercado: {', '.join(things[:20])}").parts[0].things) == 20
    with pytest.raises(CityError, match="21 things; the limit is 20"):
        request_of(f"comprar no mercado: {', '.join(things)}")

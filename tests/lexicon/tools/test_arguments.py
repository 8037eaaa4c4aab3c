import datetime as dt
import json
from dataclasses import asdict
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexicon.sentences.request import Part, Request, Slots
from lexicon.tools.arguments import FillOptions, arguments_of, fill_arguments, read_signature
from lexicon.vocabulary.vocabulary import load_vocabulary
from tests.lexicon.reading import read

SATURDAY = dt.date(2026, 11, 7)
EVENING = dt.time(19, 45)
DIETS = {"type": "string", "enum": ["vegano", "sem_lactose", "zero_acucar", "gluten-free"]}


def signature(properties, keeper=None, tool="", **root):
    schemas = {name: {"type": node} if isinstance(node, str) else node for name, node in properties.items()}
    return read_signature({"type": "object", "properties": schemas, **root}, load_vocabulary(keeper), tool)


def bindings(properties, *, text="", words="", query="", refused="", keeper=None, root=None, **slots):
    part = Part(("food",), tuple(words.split()), query)
    slots, terms = Slots(**{"currency": "BRL", **slots}), read(text or words).terms
    request = Request(text, parts=(part,), slots=slots, refused=tuple(refused.split()), terms=terms)
    return fill_arguments(signature(properties, keeper, **root or {}), request, part, FillOptions("BRL"))


def sent(properties, **request):
    return arguments_of(bindings(properties, **request))


def described(kind, description):
    return {"type": kind, "description": description}


def wordings():
    by_concept = {}
    for line in (Path(__file__).parent / "wordings.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            rows = by_concept.setdefault(line.strip("[]"), [])
        elif line and not line.startswith("#"):
            rows.append([cell.strip() for cell in line.split("|")])
    return by_concept


def slot_of(name, kind, description):
    concept = signature({name: described(kind, description)}).parameters[0].concept
    return concept if concept in ("people", "max_price", "date", "time", "area", "query") else "none"


@pytest.mark.parametrize("concept", wordings())
def test_a_parameter_is_understood_however_its_author_words_it(concept):
    misread = {
        (name, description): found
        for name, kind, description in wordings()[concept]
        if (found := slot_of(name, kind, description)) != concept
    }
    assert not misread


def test_every_parameter_says_why_it_was_or_was_not_sent():
    properties = {"guests": "integer", "pax": "integer", "city": "string", "open": "boolean", "mood": "string"}
    assert [(each.name, each.sent, each.reason) for each in bindings(properties, people=4)] == [
        ("guests", False, "the value went to pax"),
        ("pax", True, "matched by its name"),
        ("city", False, "the request states no area"),
        ("open", False, "the request says nothing of it"),
        ("mood", False, "its name and description match nothing that a request states"),
    ]


def test_a_parameter_that_only_says_when_takes_the_time_beside_one_that_says_date():
    properties = {"starts": described("string", "When the show starts"), "show_day": "string"}
    assert sent(properties, date=SATURDAY, time=EVENING) == {"starts": "19:45", "show_day": "2026-11-07"}


@pytest.mark.parametrize(
    ("name", "description", "value"),
    [("weekday", "", None), ("day", "Day of the week", None), ("dia", "Dia da semana (sexta, sábado)", "sábado")],
)
def test_a_weekday_never_gets_a_calendar_date(name, description, value):
    assert sent({name: described("string", description)}, date=SATURDAY).get(name) == value


def test_the_keepers_alias_teaches_a_name_in_any_style():
    keeper = {"parameters": {"people": ["galera toda"]}}
    assert sent({"galeraToda": "integer"}, people=4) == {}
    assert sent({"galeraToda": "integer"}, people=4, keeper=keeper) == {"galeraToda": 4}


@pytest.mark.parametrize(
    ("node", "value"),
    [
        ({}, 6),
        ({"type": "string"}, "6"),
        ({"type": ["integer", "null"]}, 6),
        ({"anyOf": [{"type": "null"}, {"type": "integer", "maximum": 6}]}, 6),
        ({"anyOf": [{"not": {}}, {"type": "number"}]}, 6),
        ({"type": "string", "enum": ["2", "4", "6"]}, "6"),
        ({"oneOf": [{"const": 4}, {"const": 6}]}, 6),
        ({"$ref": "#/$defs/Small"}, None),
        ({"allOf": [{"$ref": "#/$defs/Count"}]}, 6),
        ({"$ref": "#/$defs/Loop"}, None),
        ({"$ref": "https://example.com/schema"}, None),
        ({"type": "integer", "exclusiveMaximum": 6}, None),
        ({"type": "integer", "maximum": 6, "exclusiveMaximum": True}, None),
        ({"type": "integer", "minimum": 8}, None),
        ({"type": "integer", "multipleOf": 4}, None),
        ({"type": "integer", "enum": [2, 4]}, None),
        ({"oneOf": [{"type": "integer"}, {"type": "number"}]}, None),
        ({"type": "array", "items": {"type": "string"}}, None),
        ({"type": "boolean"}, None),
    ],
)
def test_a_value_is_sent_only_in_a_form_that_fits_the_schema(node, value):
    definitions = {
        "Count": {"type": "integer"},
        "Small": {"allOf": [{"$ref": "#/$defs/Count"}, {"maximum": 4}]},
        "Loop": {"anyOf": [{"$ref": "#/$defs/Loop"}, {"$ref": "#/$defs/Loop"}]},
    }
    assert sent({"people": node}, people=6, root={"$defs": definitions}).get("people") == value


def test_a_value_out_of_bounds_says_which_bound():
    [binding] = bindings({"people": {"type": "integer", "maximum": 4}}, people=6)
    assert binding.reason == "the value does not fit: it breaks maximum"


@pytest.mark.parametrize(
    ("name", "node", "value"),
    [
        ("maxPrice", "number", 75.5),
        ("maxPrice", "integer", None),
        ("maxPrice", "string", "75.5"),
        ("max_price_cents", "integer", 7550),
        ("max_price", described("number", "Preço máximo, em centavos."), 7550),
        ("max_price_brl", described("number", "In reais. Use max_price for cents."), 75.5),
        ("max_total_price", "number", 302),
        ("budget", described("number", "Budget for the whole group"), 302),
        ("budget", described("number", "Total budget per person"), 75.5),
        ("max_price_usd", "number", None),
        ("max_price", described("number", "Highest price in €"), None),
    ],
)
def test_a_budget_is_sent_in_the_parameters_unit(name, node, value):
    assert sent({name: node}, people=4, budget=302, budget_per="total").get(name) == value


def test_a_total_is_the_price_per_person_times_a_known_party():
    assert sent({"total_budget": "number"}, budget=50, budget_per="person", people=3) == {"total_budget": 150}
    assert sent({"total_budget": "number"}, budget=50, budget_per="person") == {}


def test_a_foreign_budget_goes_only_to_a_parameter_in_that_currency():
    assert sent({"max_price": "number", "max_price_usd": "number"}, budget=20, currency="USD") == {"max_price_usd": 20}


def test_free_is_a_ceiling_of_zero_and_never_a_floor():
    assert sent({"min_price": "number", "max_price": "number"}, budget=0) == {"max_price": 0}


@pytest.mark.parametrize(
    ("node", "value"),
    [
        ({"type": "string", "format": "date"}, "2026-11-07"),
        (described("string", "Data no formato DD/MM/AAAA"), "07/11/2026"),
        (described("string", "MM-DD-YYYY"), "11-07-2026"),
        (described("string", "Day, such as 12/25/2026"), "11/07/2026"),
        (described("string", "YYYY-MM-DD HH:MM"), "2026-11-07 19:45"),
        ({"type": "string", "examples": ["25.12.2026"]}, "07.11.2026"),
        ({"type": "string", "pattern": r"^\d{2}/\d{2}/\d{4}$"}, "07/11/2026"),
        ({"type": "string", "pattern": r"^(?:\d\d[2468][048]-02-29|\d{4}-(?:0[1-9]|1[0-2])-[0-3]\d)$"}, "2026-11-07"),
        ({"type": "string", "enum": ["sexta", "sábado"]}, "sábado"),
        ({"type": "array", "items": {"type": "string"}}, ["2026-11-07"]),
        ({"type": "string", "enum": ["today", "tomorrow"]}, None),
        ({"type": "string", "format": "date-time"}, "2026-11-07T19:45:00+00:00"),
        (described("string", "YYYY-MM-DDTHH:MM:SSZ"), "2026-11-07T19:45:00Z"),
        (described("string", "Unix timestamp"), "1794080700"),
        ({"type": "integer"}, None),
    ],
)
def test_a_date_is_written_as_the_parameter_asks(node, value):
    assert sent({"date": node}, date=SATURDAY, time=EVENING).get("date") == value


@pytest.mark.parametrize(
    ("node", "value"),
    [
        ({"type": "string"}, "19:45"),
        ({"type": "string", "format": "time"}, "19:45:00"),
        (described("string", "Like 6:30 PM"), "07:45 PM"),
        ({"type": "string", "enum": ["morning", "evening"]}, None),
    ],
)
def test_so_is_a_time(node, value):
    assert sent({"time": node}, time=EVENING).get("time") == value


@pytest.mark.parametrize(
    ("names", "filled"),
    [
        ("check_out check_in", "check_in"),
        ("return_date departure_date", "departure_date"),
        ("arrival_date departure_date", "arrival_date"),
        ("departure_date arrival_date", "departure_date"),
        ("date_after date_before data_inicio", "data_inicio"),
    ],
)
def test_a_date_fills_only_the_start_of_a_stay_or_a_trip(names, filled):
    assert sent(dict.fromkeys(names.split(), "string"), date=SATURDAY) == {filled: "2026-11-07"}


def test_one_day_fills_both_ends_of_a_searchs_window():
    both = {"date_to": "2026-11-07", "date_from": "2026-11-07"}
    assert sent(dict.fromkeys(both, "string"), date=SATURDAY) == both
    assert sent(dict.fromkeys(both, "string"), date=SATURDAY, root={"tool": "find_hotels"}).keys() == {"date_from"}


def test_a_weekend_is_not_sent_as_one_day():
    assert sent({"date": "string"}, date=SATURDAY, last_date=SATURDAY + dt.timedelta(1)) == {}


@pytest.mark.parametrize(
    ("text", "arguments"),
    [
        ("táxi pro Centro", {"destination": "Centro"}),
        ("a cab to the Centro", {"destination": "Centro"}),
        ("táxi saindo do Centro", {"origin": "Centro"}),
        ("táxi no Centro", {}),
    ],
)
def test_an_area_is_an_origin_or_a_destination_only_as_the_request_says(text, arguments):
    assert sent({"origin": "string", "destination": "string"}, **asdict(read(text).slots)) == arguments


def test_a_journey_fills_both_ends_and_no_other_place():
    properties = {"origin": "string", "destination": "string", "city": "string", "arrival_city": "string"}
    found = sent(properties, origin="Santos", destination="Rio")
    assert found == {"origin": "Santos", "arrival_city": "Rio"}


def test_a_tool_with_one_end_takes_a_stated_area_before_the_journeys_end():
    ride = {"destination": "string"}
    taxi = {"root": {"tool": "find_taxi"}, "destination": "Lapa", "area": "Glória"}
    assert sent(ride, **taxi, stated={"area"}) == {"destination": "Glória"}
    assert sent(ride, **taxi) == {"destination": "Lapa"}


@pytest.mark.parametrize(
    ("tool", "concept"),
    [("comprarIngresso", "people"), ("reserve_seats", "people"), ("buy_pizza", "count"), ("list_tickets", "count")],
)
def test_a_bare_quantity_is_the_party_only_where_places_are_sold(tool, concept):
    schema = {"properties": {"quantidade": {"type": "integer"}}}
    assert read_signature(schema, load_vocabulary(), tool).parameters[0].concept == concept


def test_an_area_goes_to_the_closest_kind_of_place_in_the_enums_own_spelling():
    quarters = {"type": "string", "enum": ["vila_sao_joao"]}
    properties = {"address": "string", "city": "string", "bairro": quarters}
    assert sent(properties, area="Vila São João") == {"bairro": "vila_sao_joao"}
    assert sent(properties, area="Santos") == {"city": "Santos"}


@pytest.mark.parametrize(
    "pattern", ["^(.*)*x$", r"^(\w|\w)+x$", ".*.*.*.*.*.*x", r"(a)\1", "(?=a)", "a?" * 40, "(", "[[a]"]
)
def test_a_pattern_that_is_not_plainly_safe_is_never_run(pattern):
    [binding] = bindings({"city": {"type": "string", "pattern": pattern}}, area="a" * 60)
    assert binding.reason == "the value does not fit: its pattern is too complex to check"


@pytest.mark.parametrize(
    ("request_", "value"),
    [
        ({"words": "sorvetes veganos"}, "vegano"),
        ({"refused": "lactose"}, "sem_lactose"),
        ({"refused": "gluten"}, "gluten-free"),
        ({"text": "zero açúcar", "words": "zero acucar"}, "zero_acucar"),
        ({"words": "lactose"}, None),
        ({"refused": "vegano"}, None),
        ({"words": "vegano", "refused": "lactose"}, None),
    ],
)
def test_a_word_of_the_request_fills_an_enum(request_, value):
    assert sent({"diet": DIETS}, **request_).get("diet") == value


def test_so_does_the_area_but_only_whole():
    assert sent({"branch": {"enum": ["Vila Nova", "Lapa"]}}, area="vila nova") == {"branch": "Vila Nova"}
    assert sent({"branch": {"enum": ["Vila", "Lapa"]}}, area="vila nova") == {}


def test_a_synonym_fills_an_enum_in_the_other_language():
    cuisines = {"type": "string", "enum": ["italian", "japanese"]}
    assert sent({"cuisine": cuisines}, words="japones") == {"cuisine": "japanese"}
    assert sent({"tipo": {"enum": ["show", "cinema"]}}, words="movie") == {"tipo": "cinema"}


def test_a_list_of_enums_takes_every_word_and_the_fullest_value_wins():
    genres = {"type": "array", "items": {"enum": ["rock", "hard rock", "jazz", "samba"]}}
    assert sent({"genres": genres}, words="hard rock jazz") == {"genres": ["hard rock", "jazz"]}


def test_a_refused_word_fills_only_a_list_of_what_to_avoid():
    foods = {"type": "array", "items": {"enum": ["leite", "soja"]}}
    properties = {"ingredients": foods, "allergens": foods, "exclude": foods}
    assert sent({"base": {**foods, "description": "Bases, all if not given"}}, refused="leite") == {}
    assert sent(properties, words="soja", refused="leite") == {"ingredients": ["soja"], "exclude": ["leite"]}


def test_a_word_fills_one_parameter_and_is_not_searched_for_as_well():
    properties = {"q": "string", "category": {"enum": ["vegano", "frutas"]}, "diet": DIETS}
    assert sent(properties, words="vegano", query="vegano") == {"diet": "vegano"}
    assert sent(properties, words="coco vegano", query="coco") == {"q": "coco", "diet": "vegano"}


def test_what_comes_with_the_subject_does_not_pick_the_category():
    menu = {"category": {"enum": ["prato", "sobremesa"]}}
    assert sent(menu, text="uma sobremesa", words="sobremesa") == {"category": "sobremesa"}
    assert sent(menu, text="jantar com sobremesa", words="jantar sobremesa") == {}


def test_values_listed_in_a_description_count_as_an_enum():
    properties = {
        "sport": described("string", "Sport (e.g. judo, tennis)"),
        "coach": described("string", "Ana or Judo"),
    }
    assert sent(properties, words="judo") == {"sport": "judo"}
    assert signature(properties).enum_words >= {"judo"}


def test_no_word_sets_an_order_and_no_limit_is_sent():
    assert sent({"sort_by": {"enum": ["rating", "name"]}, "limit": "integer"}, words="rating", people=5) == {}


def test_without_a_part_only_the_slots_and_the_diet_are_bound():
    request = Request("", parts=(Part(("food",), ("vegano",), "vegano"),), slots=Slots(people=2), refused=("lactose",))
    found = fill_arguments(signature({"q": "string", "diet": DIETS, "people": "integer"}), request, None, FillOptions())
    assert [binding.name for binding in found if binding.sent] == ["diet", "people"]


def test_a_schema_that_multiplies_is_given_up_and_spares_its_neighbours():
    levels = {f"d{n}": {"allOf": [{"anyOf": [{"$ref": f"#/$defs/d{n + 1}"}] * 9}] * 9} for n in range(3)} | {"d3": {}}
    properties = {"city": {"$ref": "#/$defs/d0"}, "people": "integer"}
    assert sent(properties, root={"$defs": levels}, people=2, area="Centro") == {"people": 2}


KEYWORDS = """type enum const anyOf oneOf allOf $ref items format pattern minimum maximum exclusiveMinimum
multipleOf minLength maxItems description title examples required properties"""
ODDITIES = ["string", "integer", "number", "array", "date", "#/properties/date", "DD/MM", "%", "\ud800", 10**400, 0, -1]
nodes = st.recursive(
    st.none() | st.booleans() | st.floats() | st.text(max_size=6) | st.sampled_from(ODDITIES),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYWORDS.split()), inner, max_size=4),
    max_leaves=10,
)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(nodes, st.dictionaries(st.sampled_from(KEYWORDS.split()), nodes, max_size=3), st.text(max_size=8))
def test_any_schema_gives_one_binding_a_parameter_that_json_can_carry(root, node, name):
    properties = dict.fromkeys(["people", "max_price", "date", "time", "city", "q", "kind", name], node)
    request = {
        "people": 3,
        "budget": 9.9,
        "date": SATURDAY,
        "time": EVENING,
        "area": "Sé",
        "words": "date",
        "query": "x",
    }
    found = bindings(properties, **request)
    assert {binding.parameter.path[0] for binding in found} == set(properties)
    assert all(binding.reason and binding.sent == (binding.value is not None) for binding in found)
    json.dumps([(binding.value, binding.reason) for binding in found], allow_nan=False, ensure_ascii=False).encode()
    assert isinstance(read_signature(root, load_vocabulary()).required, tuple)

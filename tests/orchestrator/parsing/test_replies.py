import datetime as dt
import itertools
import json
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexicon.vocabulary.vocabulary import load_vocabulary
from orchestrator.parsing.reply import ParsedReply, read_reply

SATURDAY = dt.date(2026, 11, 7)
A, B = {"id": 1, "name": "Casa Azul", "price": 40}, {"id": 2, "name": "Bar Verde", "price": 25}


def read(result, keeper=None, **options):
    return read_reply(result, load_vocabulary(keeper), today=dt.date(2026, 11, 4), currency="BRL", **options)


def blocks(*payloads):
    texts = (each if isinstance(each, str) else json.dumps(each) for each in payloads)
    return {"content": [{"type": "text", "text": text} for text in texts]}


def items(payload):
    return read(blocks(payload)).items


def item(**fields):
    [only] = items([{"name": "Casa Azul", **fields}])
    return only


@pytest.mark.parametrize(
    "result",
    [
        blocks([A, B]),
        blocks(A, B),
        blocks(json.dumps(json.dumps({"places": [A, B]}))),
        blocks("Two places:", A, B),
        blocks(f"{json.dumps(A)}\r\n{json.dumps(B)}"),
        blocks(f"Here [1] they are:\n```json\n{json.dumps([A, B], indent=2)}\n```\nEnjoy!"),
        blocks(f"Found 2: {json.dumps([A, B])}."),
        blocks("\ufeff" + json.dumps([A, B])),
        blocks({"data": {"page": {"found": {"places": [A, B]}}}}),
        blocks({"lunch": [A], "dinner": [B], "featured": [A]}),
        blocks({"a": A, "b": B}),
        blocks([[A], [B]]),
        blocks({"columns": [*A], "rows": [[*A.values()], [*B.values()]]}),
        blocks({"name": "The guide", "found": {"data": [[*A.values()], [*B.values()], []], "header": [*A]}}),
        blocks({"Casa Azul": {"id": 1, "price": 40}, "Bar Verde": {"id": 2, "price": 25}}),
        blocks({"statusCode": 200, "body": json.dumps({"results": [A, B]})}),
        blocks({"edges": [{"node": A}, {"node": B}]}),
        blocks({"data": [{"id": 1, "attributes": A}, {"id": 2, "attributes": B}]}),
        blocks([{"restaurant": A, "score": 1}, {"restaurant": B, "score": 0.5}]),
        blocks({"name": "The guide", "owner": {"name": "Someone"}, "places": [A, B], "error": None}),
        blocks({"places": [A, B], "links": [{"title": "next"}], "errors": [{"name": "Slow"}], "sorts": ["price"]}),
        blocks({"places": [A, B], "more": [{"rel": "next", "href": "/2", "title": "Next"}]}),
        {"content": [{"type": "image", "data": ""}, {"type": "resource", "resource": {"text": json.dumps([A, B])}}]},
        {"structuredContent": {"result": [A, B]}, **blocks("Casa Azul and Bar Verde")},
        {"structuredContent": {"result": json.dumps([A, B])}},
        {"structuredContent": {"count": 2}, **blocks([A, B])},
    ],
)
def test_the_same_items_are_read_from_any_shape(result):
    reading = read(result)
    assert [(each.id, each.name, each.price) for each in reading.items] == [(1, "Casa Azul", 40), (2, "Bar Verde", 25)]
    assert (reading.text, reading.error) == (None, None)


@pytest.mark.parametrize(
    ("fields", "price", "currency"),
    [
        ({"preço": "R$ 1.200,50"}, 1200.5, "BRL"),
        ({"ticketPrice": "grátis"}, 0, "BRL"),
        ({"price": 0}, 0, "BRL"),
        ({"price_cents": 950}, 9.5, "BRL"),
        ({"precoEmCentavos": "950"}, 9.5, "BRL"),
        ({"price_usd": 12}, 12, "USD"),
        ({"price": "US$ 12"}, 12, "USD"),
        ({"price": 12, "moeda": "€"}, 12, "EUR"),
        ({"price": {"amount": "12.5", "currency": "eur"}}, 12.5, "EUR"),
        ({"price": {"cents": 1250}}, 12.5, "BRL"),
        ({"pricing": {"min": 30, "max": 80}}, 30, "BRL"),
        ({"sizes": [{"name": "G", "price": 60}, {"name": "P", "price": 35}]}, 35, "BRL"),
        ({"price": 200, "pricePerPerson": 50}, 50, "BRL"),
        ({"price": None, "valor_ingresso": 70}, 70, "BRL"),
        ({"min_price": 70}, 70, "BRL"),
        ({"preços": {"grande": "R$ 62", "broto": 32, "meia": 16}}, 32, "BRL"),
        ({"fare": {"amount": 4590, "currency": "USD", "unit": "cents"}}, 45.9, "USD"),
        ({"price_cents": {"amount_cents": 4590}}, 45.9, "BRL"),
    ],
)
def test_prices_are_read_as_people_write_them(fields, price, currency):
    assert (item(**fields).price, item(**fields).currency) == (price, currency)


@pytest.mark.parametrize(
    "fields",
    [
        {},
        *({"price": value} for value in ("sob consulta", "$$", "", True, -5, float("nan"), float("inf"), 10**400)),
        *({key: 2} for key in ("price_level", "old_price", "delivery_cost", "maxAmount", "tickets", "price_id")),
        {"sizes": {"P": 3, "G": 5}},
        {"price": {"level": 2, "votes": 31}},
    ],
)
def test_what_is_not_a_price_is_unknown_and_not_zero(fields):
    assert item(**fields).price is None


@pytest.mark.parametrize(
    ("fields", "date", "time"),
    [
        ({"data": "07/11/2026", "horário": "20h30"}, SATURDAY, dt.time(20, 30)),
        ({"startsAt": "2026-11-07T20:30:00-03:00"}, SATURDAY, dt.time(20, 30)),
        ({"start_time": "2026-11-07 20:30"}, SATURDAY, dt.time(20, 30)),
        ({"data_evento": "07/11/2026 às 20h30"}, SATURDAY, dt.time(20, 30)),
        ({"date": "2026-11-07T00:00:00.000Z"}, SATURDAY, None),
        ({"date": {"year": 2026, "month": 11, "day": 7}, "time": {"hour": 9}}, SATURDAY, dt.time(9)),
        ({"start": {"dateTime": "2026-11-07T20:30:00"}}, SATURDAY, dt.time(20, 30)),
        ({"start": "8:30 PM"}, None, dt.time(20, 30)),
        ({"date": "2026-11-07", "end_date": "2026-11-08"}, SATURDAY, None),
        ({"start_date": "2026-11-01", "end_date": "2026-12-20"}, None, None),
        ({"release_date": "2026-11-07", "created_at": "2026-11-07T10:00", "prep_time": "00:20"}, None, None),
    ],
)
def test_so_are_dates_and_times(fields, date, time):
    assert (item(**fields).date, item(**fields).time) == (date, time)


@pytest.mark.parametrize(
    ("fields", "fact", "value"),
    [
        ({"capacity": 200, "vagasRestantes": 0}, "capacity", 0),
        ({"capacidade": "de 2 a 1.200 pessoas"}, "capacity", 1200),
        ({"capacity": {"total": 50, "available": 3}}, "capacity", 3),
        ({"min_capacity": 2, "estoque": 3}, "capacity", None),
        ({"city": "São Paulo", "bairro": "Sé"}, "area", "Sé"),
        ({"location": {"name": "Arena", "address": {"district": "Sé"}}}, "area", "Sé"),
        ({"city": "São Paulo", "address": {"bairro": "Sé"}}, "area", "Sé"),
        ({"address": "Rua A, 1", "area": 80}, "area", None),
        ({"sold_out": True}, "available", False),
        ({"status": "Esgotado"}, "available", False),
        ({"stock": 0}, "available", False),
        ({"status": "new"}, "available", None),
        ({"tags": ["rooftop"], "vegan": True, "loud": False, "photo": "https://a.example/b"}, "text", "rooftop vegan"),
    ],
)
def test_other_facts_are_read_by_alias(fields, fact, value):
    assert getattr(item(**fields), fact) == value


@pytest.mark.parametrize(
    "row",
    [
        {"band": "Lua"},
        {"title": {"pt-BR": "Lua", "en": "Moon"}},
        {"instructor_name": "Ana", "workshop_name": "Lua"},
        {"venue": "Arena", "artist": {"name": "Lua"}},
        {"id": "F1", "airline": "Lua", "price": 300},
    ],
)
def test_an_item_is_named_by_whatever_names_it(row):
    assert [each.name for each in items([row])] == ["Lua"]


@pytest.mark.parametrize(
    ("payload", "names"),
    [
        ([{"origin": "Sé", "destination": "Lapa", "seat": "leito", "fare": 40}], ["Sé · Lapa"]),
        ([{"xcode": "789001", "descricao": "Arroz 5kg", "preco": 27}], ["Arroz 5kg"]),
        ([{"descricao": "Arroz 5kg", "de": 30, "por": 27}], ["Arroz 5kg"]),
        ([{"ramo": "Unhas", "valor": 40}, {"ramo": "Noivas", "valor": "a combinar"}], ["Unhas", "Noivas"]),
        ([{"id": 1, "name": "Lua", "options": [{"size": size, "price": 9} for size in "PG"]}], ["Lua · P", "Lua · G"]),
        ([{"day": "monday", "opens": "09:00", "closes": "18:00"}], []),
    ],
)
def test_a_row_with_no_name_is_told_apart_by_its_words(payload, names):
    assert [each.name for each in items(payload)] == names


@pytest.mark.parametrize(
    ("payload", "found"),
    [
        (
            {"restaurant": "Lua", "menu": {"Temaki": 32, "Combo 20": "R$ 80"}},
            [(None, "Temaki", 32), (None, "Combo 20", 80)],
        ),
        (
            {"cardápio": {"frios": {"Temaki": 32}, "quentes": {"Lámen": 45}}},
            [(None, "Temaki", 32), (None, "Lámen", 45)],
        ),
        (
            {"spa": {"m": {"name": "Mud", "price": 8}, "s": {"name": "Salt", "price": 5}}},
            [("m", "Mud", 8), ("s", "Salt", 5)],
        ),
        ({"best": {"name": "Mud", "price": 8}, "filters": {"price": 50}}, [(None, "Mud", 8)]),
        ({"data": {"count": 2, "page": 1}}, []),
        ({"name": "Lua", "ratings": {"The Guide": 4.5, "The Paper": 4}}, [(None, "Lua", None)]),
    ],
)
def test_the_keys_of_a_map_are_its_items_names_or_ids(payload, found):
    assert [(each.id, each.name, each.price) for each in items(payload)] == found


def test_what_has_no_field_is_kept_as_details_without_links():
    more = {
        "showtimes": ["14:00", "21:00"],
        "preços": {"P": 30.0, "G": 45},
        "dubbed": True,
        "poster": "https://a.example",
    }
    assert item(area="Sé", **more).as_json()["details"] == "showtimes: 14:00, 21:00; preços: P 30, G 45; dubbed: true"
    assert item(price="a combinar").details == "price: a combinar"
    assert "details" not in item(price=40, area="Sé").as_json()
    assert len(item(**{f"note{number}": "x" * 500 for number in range(50)}).details) == 240


def test_details_repeat_nothing_about_people_or_secrets():
    row = {"alunos": ["Alguém"], "level": "easy", "door": {"side": "left", "accessToken": "x1"}}
    assert item(**row).details == "level: easy; door: side left"


def test_a_session_has_its_films_details_and_does_not_repeat_its_name():
    [session] = items([{"title": "Lua", "genre": "Drama", "sessions": [{"time": "14:00", "screen": 2}]}])
    assert (session.name, session.description, session.details) == ("Lua", None, "genre: Drama; screen: 2")


def test_the_keepers_alias_beats_the_bundled_ones():
    reading = read(blocks([{"name": "Lua", "price": 1, "quantoCusta": 30}]), {"fields": {"price": ["quanto custa"]}})
    assert reading.items[0].price == 30


def test_an_envelope_lends_its_area_and_currency_but_not_its_filters_or_timestamp():
    envelope = {"bairro": "Sé", "currency": "USD", "fictional": True, "date": "2026-11-04T10:00:00Z"}
    first, second = items({**envelope, "filters": {"date": "2026-11-07"}, "items": [A, {**B, "area": "Lapa"}]})
    assert (first.area, first.currency, first.fictional, first.date, second.area) == ("Sé", "USD", True, None, "Lapa")


def test_lists_inside_an_item_are_not_items():
    details = {"reviews": [{"title": "Great", "date": "2026-01-01"}], "chefs": [{"name": "Ana"}], "items": []}
    assert [each.name for each in items([{**A, **details}, {"name": "Lua", "area": "Sé", **details}])] == [
        "Casa Azul",
        "Lua",
    ]


@pytest.mark.parametrize(
    "menu",
    [
        {"sections": [{"name": "Bebidas", "items": [B]}, {"name": "Pratos", "items": [A]}, {"name": "X", "items": []}]},
        [{"category": "Bebidas", "options": [B]}, {"category": "Pratos", "options": [A]}],
        {"menu": {"Bebidas": [B], "Pratos": [A]}},
    ],
)
def test_groups_are_opened_and_name_the_category(menu):
    assert [(each.name, each.category) for each in items(menu)] == [("Bar Verde", "Bebidas"), ("Casa Azul", "Pratos")]
    assert items(menu)[0].details == "category: Bebidas"


def test_each_session_of_a_film_is_an_item():
    film = {"id": "m1", "title": "Lua", "area": "Sé", "sessions": [{"time": "14:00", "price": 20}, {"time": "21:00"}]}
    assert [(each.id, each.name, each.area, each.time.hour, each.price) for each in items([film])] == [
        ("m1", "Lua", "Sé", 14, 20),
        ("m1", "Lua", "Sé", 21, None),
    ]


def test_a_place_stays_an_item_when_its_lists_hold_nothing_on_offer():
    hotel = {"name": "Lua", "area": "Sé", "services": [{"name": "Wi-Fi"}], "rota": [{"day": "all", "shift": 1}]}
    assert [each.name for each in items([hotel])] == ["Lua"]
    assert [each.name for each in read(blocks(hotel, A)).items] == ["Lua", "Casa Azul"]


def test_an_envelope_with_an_average_price_is_still_opened():
    found = items({"name": "Lua", "average_price": 30, "meta": {"currency": "USD"}, "menu": [A]})
    assert [(each.name, each.currency) for each in found] == [("Casa Azul", "USD")]


@pytest.mark.parametrize("key", ["data", "price", "location", "wrapped"])
def test_endless_nesting_is_an_error_that_names_the_limit(key):
    payload = {}
    for _ in range(5000):
        payload = {key: payload}
    assert "64 levels" in read({"structuredContent": payload}).error


def test_a_reply_with_too_many_items_says_that_it_was_cut():
    few, many = (read(blocks([{"name": f"Place {n}"} for n in range(count)]), max_values=10) for count in (9, 50))
    assert (len(few.items), few.cut, len(many.items), many.cut) == (9, False, 9, True)


def test_only_true_duplicates_count_once():
    rows = [A, A, {**B, "id": 1}, {"name": "Lua", "area": "Sé"}, {"name": "Lua", "area": "Lapa"}]
    assert [each.name for each in items(rows)] == ["Casa Azul", "Bar Verde", "Lua", "Lua"]


def test_a_lone_object_or_a_list_of_names_will_do():
    assert [each.name for each in items({"name": "Lua", "services": ["wifi"], "branches": []})] == ["Lua"]
    assert [each.name for each in items({"flavors": ["Coco", "Uva"]})] == ["Coco", "Uva"]


@pytest.mark.parametrize("prose", ["Open daily.\n- [ ] book: {soon}", '{"phone": "123"}', '[{"name": "Cut off'])
def test_prose_and_what_holds_no_items_come_back_as_text(prose):
    assert read(blocks(prose)) == ParsedReply(text=prose)


@pytest.mark.parametrize(
    "result",
    [
        {},
        blocks([]),
        blocks({"shop": {"name": "Lua"}, "items": []}),
        blocks({"name": "Lua", "results": []}),
        {"structuredContent": {"items": []}, **blocks("Nothing found.")},
    ],
)
def test_an_empty_list_is_empty_whatever_is_said_beside_it(result):
    assert read(result) == ParsedReply()


@pytest.mark.parametrize(
    "result",
    [
        {"isError": True, **blocks("Closed")},
        {"isError": True, **blocks({"error": {"code": 7, "message": "Closed"}})},
        {"structuredContent": {"ok": False}, **blocks("Closed")},
        blocks({"success": False, "mensagem": "Closed"}),
        blocks({"erro": "Closed", "items": [A]}),
        blocks({"error": True, "message": "Closed"}),
        blocks({"status": "error", "detail": "Closed"}),
        blocks({"result": {"error": "Closed"}}),
        blocks({"data": None, "errors": [{"message": "Closed"}]}),
    ],
)
def test_a_failure_is_an_error_however_it_is_reported(result):
    assert read(result) == ParsedReply(error="Closed")


def test_a_strangers_text_is_cut_and_cleaned():
    found = item(name="Lua\n\x1b[31m\u202e\ud800 Nova", description="x" * 9000)
    assert (found.name, len(found.description)) == ("Lua [31m Nova", 300)
    assert len(read(blocks("word " * 9000)).text) <= 2000


@pytest.mark.parametrize("text", ["[" * 100_000, "[\n" * 50_000, ":{" * 50_000, "[" + "9" * 9000 + "]"], ids=len)
def test_hostile_text_is_only_text(text):
    assert read(blocks(text)).text.startswith(text[:2].strip())


KEYS = """name title id price price_cents prices amount currency area address capacity date time end_date
year month day hour minute items data node error errors ok status message category available text content result"""
VALUES = [
    "R$ 5",
    "2026-11-07T20:00",
    "31/02",
    "9999-12-31",
    "25h",
    "[]",
    '{"name": "x"}',
    "\ud800",
    "\x00",
    10**400,
    0,
    12,
]
payloads = st.recursive(
    st.none() | st.booleans() | st.floats() | st.text(max_size=6) | st.sampled_from(VALUES),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=5),
    max_leaves=12,
)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(payloads, st.dictionaries(st.sampled_from(KEYS.split()), payloads, max_size=4))
def test_any_reply_reads_as_something_that_json_can_carry(payload, row):
    for result in (blocks(payload), {"structuredContent": payload, "content": payload}, blocks([{"name": "x", **row}])):
        reading = read(result)
        assert sum(map(bool, (reading.items, reading.text, reading.error))) <= 1
        shown = [reading.text, reading.error, *((each.as_json(), each.text) for each in reading.items)]
        json.dumps(shown, allow_nan=False, ensure_ascii=False).encode()


def test_a_journey_with_no_name_is_named_by_the_ends_of_its_way_there():
    def leg(start, end):
        return {"departure": {"at": "2026-11-07T10:00:00", "iataCode": start}, "arrival": {"iataCode": end}}

    ways = [{"segments": [leg("GRU", "BSB"), leg("BSB", "MAO")]}, {"segments": [leg("MAO", "GRU")]}]
    [flight] = items([{"id": "1", "itineraries": ways, "price": 540}])
    assert (flight.name, flight.time) == ("GRU → MAO", dt.time(10))


def test_the_places_of_geojson_are_items():
    place = {"type": "Feature", "geometry": {"coordinates": [1, 2]}, "properties": {"name": "City Park"}}
    assert [each.name for each in items({"type": "FeatureCollection", "features": [place, 7]})] == ["City Park"]


def test_a_number_names_an_item_that_has_no_other_name():
    found = items([{"title": 1917}, {"name": 7, "title": "Seven"}])
    assert [each.name for each in found] == ["1917", "Seven"]


def test_a_reply_that_takes_too_long_keeps_what_was_read(monkeypatch):
    ticks = itertools.count()
    clock = SimpleNamespace(perf_counter=lambda: next(ticks), thread_time=lambda: next(ticks))
    monkeypatch.setattr("lexicon.replies.time_limit.time", clock)
    reading = read(blocks([{"name": f"Place {n}"} for n in range(500)]), max_seconds=50)
    assert reading.cut
    assert 0 < len(reading.items) < 50

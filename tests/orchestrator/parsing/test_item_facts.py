import datetime as dt

import pytest

from orchestrator.records.hints import ToolHints
from tests.orchestrator.parsing.test_replies import SATURDAY, A, blocks, item, items, read

PAGE, PICTURE = "https://a.example/1", "https://a.example/1.jpg"


@pytest.mark.parametrize(
    ("fields", "price", "unit", "is_each"),
    [
        ({"price": 90}, 90, "person", True),
        ({"nightlyRate": 300}, 300, "night", False),
        ({"valor_da_diaria": "R$ 300"}, 300, "night", False),
        ({"price": "R$ 300/noite"}, 300, "night", False),
        ({"price": "R$ 300 por noite para 2 pessoas"}, 300, "night", False),
        ({"price_per_person_per_night": 60}, 60, "night", True),
        ({"price": 120, "price_unit": "per day"}, 120, "day", False),
        ({"rate": {"amount": 120, "currency": "BRL", "per": "day"}}, 120, "day", False),
        ({"pricing": {"per_night": 210, "cleaning": 80}}, 210, "night", False),
        ({"price": "€ 450 for 3 nights"}, 450, "total", False),
        ({"price": "R$ 160 para 2 pessoas"}, 160, "total", False),
        ({"totalPrice": "74"}, 74, "total", False),
        ({"price": {"currency": "EUR", "total": "312.40"}}, 312.4, "total", False),
        ({"unit_price": 8}, 8, "item", False),
        ({"aluguel_mensal": 2500}, 2500, "total", False),
        ({"shownPrice": {"headline": {"original": "$300", "spoken": "$240 for 2 nights"}}}, 240, "total", False),
        ({"price": "de R$ 100 por R$ 80"}, 80, "person", True),
        ({"price": "was $100, now $80"}, 80, "person", True),
        ({"price": "R$ 100 ou 3x de R$ 35"}, 100, "person", True),
        ({"price": "de R$ 40 a R$ 90"}, 40, "person", True),
        ({"price_range": "R$ 40 - R$ 90"}, 40, "person", True),
        ({"priceRanges": [{"currency": "USD", "min": 45, "max": 120}]}, 45, "person", True),
        ({"amount": 45, "currency": "EUR"}, 45, "person", True),
        ({"offer": {"price": 35}}, 35, "person", True),
        ({"fare": {"value": 2550, "formatted": "R$ 25,50"}}, 25.5, "person", True),
        ({"is_free": True}, 0, "person", True),
    ],
)
def test_a_price_says_what_it_is_for(fields, price, unit, is_each):
    found = item(**fields)
    assert (found.price, found.price_unit, found.price_is_each) == (price, unit, is_each)


@pytest.mark.parametrize(
    "fields",
    [
        {"priceRange": 2, "currency": "USD"},
        {"price_range": "$$"},
        {"faixa_de_preco": "moderado"},
        {"total": 12},
        {"rate": 4.5},
        {"special": {"name": "Soup", "price": 20}},
        {"delivery": {"price": 9}},
    ],
)
def test_levels_counts_and_the_prices_of_other_things_are_not_the_price(fields):
    assert item(**fields).price is None


@pytest.mark.parametrize(
    ("fields", "fact", "value"),
    [
        ({"website": PAGE, "ticketUrl": "ftp://a.example"}, "url", PAGE),
        ({"links": {"web": PAGE}}, "url", PAGE),
        ({"image_url": PICTURE}, "url", None),
        *(
            ({"url": bad}, "url", None)
            for bad in ("javascript:x()", "//a.example", "https://a@b.example", "http://a b")
        ),
        ({"coverPhotoUrl": PICTURE}, "image", PICTURE),
        ({"fotos": [{"src": PICTURE}]}, "image", PICTURE),
        ({"image": "data:image/png;base64,AAAA"}, "image", None),
        ({"nota": "4,7"}, "rating", 4.7),
        ({"rating": {"average": 8.6, "count": 40}}, "rating", 8.6),
        ({"guestRatingText": "4.9 out of 5, 12 reviews"}, "rating", 4.9),
        *(({"rating": other}, "rating", None) for other in ("PG-13", "10 anos", "16+", 0)),
        ({"rating_count": 7}, "rating", None),
        ({"endereço": {"rua": "Rua A", "numero": 10}}, "address", "Rua A, 10"),
        ({"location": {"display_address": ["1 Main St", "Leeds"]}}, "address", "1 Main St, Leeds"),
        ({"email_address": "a@a.example"}, "address", None),
        ({"included": {"venues": [{"name": "Hall", "city": {"name": "Leeds"}}]}}, "area", "Leeds"),
        ({"description": {"text": "By the sea"}}, "description", "By the sea"),
        ({"active": True, "status": "cancelled"}, "available", False),
        ({"eventStatus": "https://schema.org/EventCancelled"}, "available", False),
        ({"schedule": {"status": {"code": "canceled"}}}, "available", False),
    ],
)
def test_links_ratings_addresses_and_status_are_read_however_they_are_nested(fields, fact, value):
    assert getattr(item(**fields), fact) == value


@pytest.mark.parametrize(
    "fields",
    [
        {"start": {"timezone": "America/Denver", "local": "2026-11-07T20:00:00", "utc": "2026-11-08T03:00:00Z"}},
        {"datetime_utc": "2026-11-08T03:00:00", "datetime_local": "2026-11-07T20:00:00"},
        {"starts_at": "2026-11-08T03:00:00Z", "venue": {"name": "Hall", "timezone": "America/Denver"}},
        {"starts_at": 1794106800000, "timezone": "America/Denver"},
        {"legs": [{"origin": {"name": "Leeds", "plannedDateTime": "2026-11-07T20:00:00+0100"}}, {"time": "23:00"}]},
        {"starts_at": "2026-11-07T20:00:00-07:00", "timezone": "Not/Anywhere"},
        {"schedule": {"start": {"localDate": "2026-11-07", "localTime": "20:00", "dateTime": "2026-11-08T03:00Z"}}},
    ],
)
def test_a_time_is_the_venues_own(fields):
    assert (item(**fields).date, item(**fields).time) == (SATURDAY, dt.time(20))


@pytest.mark.parametrize(
    "row",
    [
        {"listing": {"summary": {"title": {"localized": "Lua"}}}, "id": 4},
        {"host": {"name": "Somebody"}, "boat": {"name": "Lua"}},
        {"city": "Leeds", "plumber": "Lua", "phone": "555-0100"},
        {"displayName": {"text": "Lua", "languageCode": "pt"}},
    ],
)
def test_a_name_is_found_under_any_key(row):
    assert [each.name for each in items({"found": [row]})] == ["Lua"]


def test_facets_and_paging_are_not_items():
    beside = {"cuisines": [{"name": "Thai", "count": 3}], "pagination": [{"title": "Next"}]}
    assert [each.name for each in items({"results": [A], **beside})] == ["Casa Azul"]
    assert items({"results": [], **beside}) == ()


def test_hints_say_where_the_fields_are_and_what_the_price_is():
    paths = {"name": "k.n", "price": "v.0", "image": "shots.big"}
    hints = ToolHints.model_validate({"fields": paths, "priceIn": "cents", "priceUnit": "night"})
    row = {"title": "Row 1", "price": 1, "k": {"n": "Lua"}, "v": [4500], "shots": [{"big": PICTURE}]}
    [found] = read(blocks({"name": "The guide", "r": [row]}), hints=hints).items
    assert (found.name, found.price, found.price_unit, found.image, found.row) == ("Lua", 45, "night", PICTURE, row)


def test_a_reply_of_only_links_and_files_names_them():
    link = {"type": "resource_link", "uri": PAGE, "name": "Menu"}
    picture = {"type": "image", "mimeType": "image/png", "data": "AAAA"}
    assert read({"content": [link, picture]}).text == f"Menu, {PAGE}\nimage, image/png"

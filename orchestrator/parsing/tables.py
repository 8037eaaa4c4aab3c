"""Reads catalogues that are no list of objects: a table, a map of priced things, a price list or GeoJSON."""

from lexicon.replies.fields import MAX_FIELDS, Fields, is_listed
from orchestrator.parsing.prices import is_price, says_price
from orchestrator.parsing.values import Row


def as_rows(value: object, fields: Fields, key: str = "") -> object:
    """Returns the list of objects that `value` stands for, or else `value`. `key` is what it was found under."""
    if not isinstance(value, dict):
        return value
    rows = _table(value) or _priced_map(value, fields) or _geojson(value)
    if rows:
        return rows
    prices = _price_list(value)
    return prices if prices and (is_listed(key, "item lists") or says_price(key)) else value


def _table(table: Row) -> list[Row]:
    """Reads a table such as {"columns": ["name", "price"], "rows": [["Tour", 90]]}."""
    match [each for each in table.values() if isinstance(each, list) and each]:
        case [[str(), *_] as columns, [list(), *_] as rows] | [[list(), *_] as rows, [str(), *_] as columns]:
            if len(columns) <= MAX_FIELDS and all(isinstance(name, str) for name in columns):
                whole = (row for row in rows if isinstance(row, list) and len(row) == len(columns))
                return [dict(zip(columns, row, strict=True)) for row in whole]
    return []


def _geojson(collection: Row) -> list[Row]:
    match collection:
        case {"type": "FeatureCollection", "features": list(features)}:
            places = (feature.get("properties") for feature in features if isinstance(feature, dict))
            return [place for place in places if isinstance(place, dict)]
    return []


def _priced_map(things: Row, fields: Fields) -> list[Row]:
    """Reads {"t1": {"name": "Tour", "price": 90}}, where the key is the id, or {"Tour": {"price": 90}}."""
    rows, named = [], set()
    for key, thing in things.items():
        has = fields.layout(thing).fields if isinstance(thing, dict) else {}
        if not ("price" in has or "prices" in has) or "item lists" in has or is_listed(key, "never items"):
            return []
        named.add("name" in has)
        if "name" not in has:
            rows.append(thing | {"name": key})
        else:
            rows.append(thing if "id" in has else thing | {"id": key})
    return rows if len(rows) > 1 and len(named) == 1 else []


def _price_list(prices: Row, section: str | None = None) -> list[Row]:
    """Reads {"Temaki": 32, "Combo 20": 79.9}, also in sections. Unlike those of counts, its keys are for people."""
    rows: list[Row] = []
    for name, price in prices.items():
        inside = _price_list(price, name) if section is None and isinstance(price, dict) else []
        if inside:
            rows += inside
        elif (name[:1].isupper() or " " in name) and is_price(price) and not is_listed(name, "price"):
            rows.append({"name": name, "price": price, "category": section})
        else:
            return []
    return rows

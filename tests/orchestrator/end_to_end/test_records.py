import json

import pytest

from demo_entities.city import ENTITIES
from tests.support.product import KEEPER, text_of

CINEMA = {"id": "cinema", "name": "Cine Praça", "endpoint": "http://127.0.0.1:9/mcp", "tags": ["movie"]}


def write(product, name, entries):
    product.data.mkdir(exist_ok=True)
    (product.data / f"{name}.json").write_text(json.dumps(entries))


def stored(product, name):
    return json.loads((product.data / f"{name}.json").read_text(encoding="utf-8"))


async def test_an_entity_is_created_read_updated_and_removed(product):
    assert (await product.call("register_entity", **CINEMA, **KEEPER))["persisted"] is True
    assert (await product.call("get_entity", id="cinema"))["entity"].items() >= CINEMA.items()
    await product.call("update_entity", id="cinema", patch='{"enabled": "false"}', **KEEPER)
    assert stored(product, "entities")[-1]["enabled"] is False
    assert "Cine Pra" not in json.dumps(await product.call("list_entities", enabledOnly=True))
    assert await product.call("remove_entity", id="cinema", **KEEPER) == {"id": "cinema", "persisted": True}
    assert stored(product, "entities") == ENTITIES


async def test_a_resident_is_created_read_updated_and_removed(product):
    await product.call("register_resident", id="r1", name="Conceição", interesses=["jazz"], **KEEPER)
    await product.call("update_resident", id="r1", patch={"bairro": "Sé", "interesses": None}, **KEEPER)
    resident = (await product.call("get_resident", id="r1", **KEEPER))["resident"]
    assert (resident["name"], resident["bairro"], resident["interesses"]) == ("Conceição", "Sé", [])
    assert resident["desde"]
    await product.call("remove_resident", id="r1", **KEEPER)
    assert await product.call("list_residents", **KEEPER) == {"residents": []}


async def test_public_views_hold_no_secret(product):
    hidden = {
        "endpoint": "https://u:SECRET@shop.example/mcp?key=SECRET",
        "credentials": {"x-key": "GTA7_ENTITY_SECRET"},
    }
    local = {"id": "local", "name": "L", "transport": "stdio", "command": "SECRET", "args": ["SECRET"]}
    write(product, "entities", [CINEMA | hidden | {"contato": "SECRET"}, local])
    listed = await product.result("list_entities")
    assert "SECRET" not in json.dumps([listed, await product.result("get_entity", id="cinema")])
    assert listed["structuredContent"]["entities"][0]["endpoint"] == "https://shop.example/mcp"


async def test_unknown_keys_and_invalid_entries_survive_and_are_reported(product):
    entries = [{"id": "a", "name": "A", "wallet": {"balance": 3}}, {"id": "Not Valid"}, 7, {"id": "a", "name": "Twin"}]
    write(product, "residents", entries)
    await product.call("update_resident", id="a", patch={"bairro": "Sé"}, **KEEPER)
    assert stored(product, "residents") == [entries[0] | {"bairro": "Sé"}, *entries[1:]]
    listed = await product.result("list_residents", **KEEPER)
    assert [resident["wallet"] for resident in listed["structuredContent"]["residents"]] == [{"balance": 3}]
    assert all(f"entry {number}" in text_of(listed) for number in (2, 3, 4))


async def test_an_invalid_entry_can_be_mended(product):
    write(product, "entities", [{"id": "cinema", "name": "Cine"}])
    assert "invalid" in (await product.refusal("get_entity", id="cinema"))["message"]
    await product.call("update_entity", id="cinema", patch={"endpoint": CINEMA["endpoint"]}, **KEEPER)
    assert (await product.call("get_entity", id="cinema"))["entity"]["name"] == "Cine"


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("register_entity", CINEMA, "taken"),
        ("register_entity", CINEMA | {"id": "Cine Praça"}, "id"),
        ("register_entity", CINEMA | {"id": "new\n"}, "id"),
        ("register_entity", {"id": "new", "name": "New"}, "endpoint"),
        ("register_entity", CINEMA | {"id": "new", "endpoint": "ftp://shop.example"}, "endpoint"),
        ("register_entity", CINEMA | {"id": "new", "tags": "movie"}, "tags"),
        ("register_entity", CINEMA | {"id": "new", "credentials": {"Authorization": "GTA7_SECRET"}}, "GTA7_ENTITY_"),
        ("update_entity", {"id": "cinema", "patch": {"id": "other"}}, "fixed"),
        ("update_entity", {"id": "cinema", "patch": {"enabeld": False}}, "enabeld"),
        ("update_entity", {"id": "cinema", "patch": {"tags": 3}}, "tags"),
        ("update_entity", {"id": "cinema", "patch": {"name": None}}, "name"),
        ("update_entity", {"id": "cinema", "patch": "{nope"}, "patch"),
        ("update_entity", {"id": "cinemas", "patch": {}}, "'cinema'"),
        ("remove_entity", {"id": "nobody"}, "nobody"),
    ],
)
async def test_a_bad_change_names_its_cause_and_changes_nothing(product, tool, arguments, cause):
    write(product, "entities", [CINEMA])
    assert cause in (await product.refusal(tool, **arguments, **KEEPER))["message"]
    assert stored(product, "entities") == [CINEMA]


async def test_a_file_that_is_not_an_array_is_named_and_kept(product):
    write(product, "residents", {"id": "a", "name": "A"})
    assert "residents.json" in (await product.refusal("register_resident", id="b", name="B", **KEEPER))["message"]
    assert stored(product, "residents") == {"id": "a", "name": "A"}


async def test_an_unknown_tag_is_stored_with_a_warning(product):
    [warning] = (await product.call("register_entity", **CINEMA | {"tags": ["movi"]}, **KEEPER))["warnings"]
    assert "'movie'" in warning


async def test_long_lists_are_paged_and_the_registry_has_a_limit(product):
    write(product, "entities", [CINEMA | {"id": f"e{number}"} for number in range(1000)])
    ids, page = [], {"nextCursor": None}
    while "nextCursor" in page:
        page = await product.call("list_entities", cursor=page["nextCursor"])
        ids += [entity["id"] for entity in page["entities"]]
    assert ids == [f"e{number}" for number in range(1000)]
    assert "1,000" in (await product.refusal("register_entity", **CINEMA, **KEEPER))["message"]


async def test_hosted_mode_registers_no_process_and_no_private_address(start):
    hosted = start(hosted=True)
    shell = await hosted.refusal("register_entity", id="sh", name="Sh", transport="stdio", command="true", **KEEPER)
    patch = {"transport": "stdio", "command": "true"}
    assert shell["code"] == (await hosted.refusal("update_entity", id="venues", patch=patch, **KEEPER))["code"]
    assert "GTA7_ALLOW_PRIVATE" in (await hosted.refusal("register_entity", **CINEMA, **KEEPER))["message"]

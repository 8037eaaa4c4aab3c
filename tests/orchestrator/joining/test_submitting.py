import asyncio
import json

import pytest

from tests.orchestrator.joining.conftest import record, status, stored, write
from tests.support.product import KEEPER, text_of
from tests.support.stage import tool


async def test_a_submission_is_stored_with_only_a_hash_of_its_receipt(stage, product):
    result = await product.result("submit_entity", **record(stage.add(), tags=["Food ", "food"], contato="Balcão"))
    receipt = result["structuredContent"]["receipt"]
    [entry] = stored(product, "submissions")
    assert receipt in text_of(result)
    assert receipt not in json.dumps(entry)
    assert (entry["tags"], entry["toolsVerificadas"], entry["contato"]) == (["food"], ["search_dishes"], "Balcão")
    assert await status(product) == "pending"
    assert entry["receiptHash"] not in json.dumps(await product.result("list_submissions", **KEEPER))


async def test_a_dry_run_reports_and_stores_nothing(stage, product):
    reply = await product.call("submit_entity", **record(stage.add()), dryRun=True)
    assert (reply["status"], reply["receipt"], reply["storefront"]) == ("dry_run", None, ["search_dishes"])
    assert await status(product) == "unknown"


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"tags": ["musik"]}, "the nearest is 'music'"),
        ({"tags": ["food", "music", "movie", "event", "health", "beauty"]}, "limit is 5 tags"),
        ({"name": " \u200b "}, "name"),
        ({"endpoint": "cantina.example/mcp"}, "not a web address"),
        ({"credentials": {"Authorization": "GTA7_ENTITY_KEY"}}, "Unknown argument"),
    ],
)
async def test_a_mistake_on_paper_is_refused_before_anything_is_dialled(stage, product, changes, words):
    assert words in (await product.refusal("submit_entity", **record(stage.add(), **changes)))["message"]
    assert stage.connections == []


async def test_a_password_in_the_endpoint_is_refused_even_in_a_private_city(stage, product):
    actor = stage.add()
    error = await product.refusal("submit_entity", **record(actor, endpoint=actor.endpoint.replace("//", "//a:pw1@")))
    assert (error["code"], "pw1" in error["message"], actor.seen) == ("address_not_allowed", False, [])


async def test_a_hosted_city_refuses_a_private_address(stage, start):
    error = await start(hosted=True).refusal("submit_entity", **record(stage.add()))
    assert "GTA7_ALLOW_PRIVATE" in error["message"]
    assert stage.connections == []


async def test_a_tag_that_the_keeper_added_is_accepted(stage, product):
    write(product, "lexicon", {"tags": {"pets": ["banho e tosa"]}})
    assert (await product.call("submit_entity", **record(stage.add(), tags=["pets"])))["status"] == "pending"


async def test_with_no_storefront_each_tool_gets_its_reason_and_none_is_called(stage, product):
    actor = stage.add(tools=[tool("list_patients"), tool("get_dish", ["dishId"]), tool("delete_dishes")])
    message = (await product.refusal("submit_entity", **record(actor)))["message"]
    reasons = dict(line[2:].split(": ", 1) for line in message.splitlines()[1:])
    assert "people" in reasons["list_patients"]
    assert "dishId" in reasons["get_dish"]
    assert "writing" in reasons["delete_dishes"]
    assert "tools/call" not in actor.methods


async def test_an_author_who_fixes_the_server_is_believed_at_once(stage, product):
    actor = stage.add(habits={"*": lambda x: x.send(status=500)})
    for _ in range(5):
        assert "HTTP 500" in (await product.refusal("submit_entity", **record(actor)))["message"]
    actor.habits.clear()
    assert (await product.call("submit_entity", **record(actor)))["status"] == "pending"


@pytest.mark.parametrize("way_in", [{"tool": "submit_entity"}, {"tool": "register_entity", **KEEPER}])
@pytest.mark.parametrize("suffix", ["", "/", "?v=2", "#top"])
async def test_an_id_or_an_endpoint_however_spelled_is_taken_once(stage, product, way_in, suffix):
    actor, arguments = stage.add(), dict(way_in)
    await product.call(arguments.pop("tool"), **record(actor), **arguments)
    for rival in (
        record(stage.add("rival"), id="cantina"),
        record(actor, id="rival", endpoint=actor.endpoint + suffix),
    ):
        assert (await product.refusal("submit_entity", **rival))["code"] == "taken"


async def test_of_two_who_submit_one_id_at_once_one_wins(stage, start):
    results = await asyncio.gather(
        *(start().result("submit_entity", **record(stage.add(name), id="cantina")) for name in ("a", "b"))
    )
    assert sorted(bool(result.get("isError")) for result in results) == [False, True]


async def test_the_receipt_changes_a_submission_and_what_is_left_out_stays(stage, product):
    actor = stage.add()
    receipt = (await product.call("submit_entity", **record(actor, description="Mineira", contato="x")))["receipt"]
    assert (await product.refusal("submit_entity", **record(actor), receipt="guess"))["code"] == "taken"
    again = await product.call("submit_entity", **record(actor, name="Cantina Nova", contato=""), receipt=receipt)
    [entry] = stored(product, "submissions")
    assert (again["receipt"], entry["name"], entry["description"]) == (receipt, "Cantina Nova", "Mineira")
    assert entry["contato"] == ""


async def test_the_endpoint_is_fixed_while_pending(stage, product):
    receipt = (await product.call("submit_entity", **record(stage.add())))["receipt"]
    error = await product.refusal("submit_entity", **record(stage.add("other"), id="cantina"), receipt=receipt)
    assert "cannot change" in error["message"]


async def test_a_receipt_cannot_be_chosen(stage, product):
    assert (await product.call("submit_entity", **record(stage.add()), receipt="1234"))["receipt"] != "1234"


async def test_a_submission_from_before_receipts_can_be_changed_by_nobody(stage, product):
    actor = stage.add()
    write(product, "submissions", [record(actor)])
    assert (await product.refusal("submit_entity", **record(actor), receipt=""))["code"] == "taken"


async def test_other_entries_survive_even_invalid_ones_and_keep_their_ids(stage, product):
    others = [{"id": "broken"}, 7, {"id": "old", "name": "Old", "endpoint": "http://[", "tools": [1]}]
    write(product, "submissions", others)
    assert (await product.refusal("submit_entity", **record(stage.add("broken"))))["code"] == "taken"
    await product.call("submit_entity", **record(stage.add()))
    assert stored(product, "submissions")[:3] == others
    assert len((await product.call("list_submissions", **KEEPER))["warnings"]) == 2


async def test_two_hundred_may_wait_and_they_can_still_be_edited_and_all_be_listed(stage, product):
    waiting = [{"id": f"s{n}", "name": "S", "endpoint": f"https://s{n}.example/mcp"} for n in range(200)]
    write(product, "submissions", [waiting[0] | {"status": "denied"}, *waiting[1:]])
    last = stage.add()
    receipt = (await product.call("submit_entity", **record(last)))["receipt"]
    assert "200 pending" in (await product.refusal("submit_entity", **record(stage.add("late"))))["message"]
    await product.call("submit_entity", **record(last, name="Renamed"), receipt=receipt)
    first = await product.call("list_submissions", **KEEPER)
    second = await product.call("list_submissions", cursor=first["nextCursor"], **KEEPER)
    assert len(first["submissions"] + second["submissions"]) == 200


async def test_a_workshop_has_room_and_a_flood_does_not(stage, product):
    mistaken = record(stage.add(), tags=["musik"])
    codes = [(await product.refusal("submit_entity", **mistaken))["code"] for _ in range(401)]
    assert codes == ["invalid"] * 400 + ["rate_limited"]


async def test_a_submission_that_was_not_stored_is_an_error_without_a_receipt(stage, start):
    result = await start(hosted=True, VERCEL="1", GTA7_ALLOW_PRIVATE="1").result("submit_entity", **record(stage.add()))
    assert (result["isError"], result["structuredContent"]["persisted"]) == (True, False)
    assert "receipt" not in result["structuredContent"]

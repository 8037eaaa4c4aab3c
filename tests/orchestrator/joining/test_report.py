import asyncio
import json

import pytest

from api.cli import main
from tests.orchestrator.joining.conftest import record
from tests.support.product import environment_in, text_of
from tests.support.stage import tool

SEARCH = tool("search_dishes", party_size={"type": "integer"}, preco_max={"type": "number"}, debug={"type": "boolean"})
BOOK = tool("book_table", ["day"], day={"type": "string"})


def saying(payload):
    return {"content": [{"type": "text", "text": payload if isinstance(payload, str) else json.dumps(payload)}]}


def dry_run(product, actor, **changes):
    return product.result("submit_entity", **record(actor, **{"description": "Comida mineira", **changes}), dryRun=True)


async def test_the_report_shows_verdicts_slots_and_a_sample_in_data_and_in_text(stage, product):
    actor = stage.add(
        tools=[SEARCH, BOOK], result=saying([{"id": 1, "nome": "Tutu", "preco": "R$ 32,50", "bairro": "Sé"}])
    )
    result = await dry_run(product, actor)
    search, book = result["structuredContent"]["tools"]
    slots = {parameter["name"]: parameter["slot"] for parameter in search["parameters"]}
    assert slots == {"party_size": "people", "preco_max": "maxPricePerPerson", "debug": "flag"}
    assert search["sample"]["items"][0]["price"] == 32.5
    assert (book["storefront"], book["action"]) == (False, True)
    assert result["structuredContent"]["advice"] == []
    assert all(words in text_of(result) for words in ("party_size gets the party size", "32.5", book["reason"]))
    assert [x.message["params"]["name"] for x in actor.seen if x.method == "tools/call"] == ["search_dishes"]


@pytest.mark.parametrize(
    ("traits", "words"),
    [
        ({"result": saying([{"id": 1, "name": "Tutu", "area": "Sé"}])}, "a price"),
        ({"result": saying([{"id": 1, "name": "Tutu", "price": 0}])}, "an area"),
        ({"result": saying("We have many fine dishes.")}, "prose"),
        ({"result": saying({"open": "18:00"})}, "no named items"),
        ({"result": saying(str([{"name": "Tutu"}]))}, "Return a JSON list"),
        ({"result": saying([])}, "no items"),
        ({"habits": {"tools/call": lambda x: x.send(status=500)}}, "failed"),
        ({"tools": [tool(), BOOK]}, "optional parameters"),
        ({"tools": [SEARCH]}, "No tool books"),
    ],
)
async def test_each_weakness_gets_one_piece_of_advice(stage, product, traits, words):
    sound = {"tools": [SEARCH, BOOK], "result": saying([{"id": 1, "name": "Tutu", "price": 30, "area": "Sé"}])}
    [advice] = (await dry_run(product, stage.add(**sound | traits)))["structuredContent"]["advice"]
    assert words in advice


async def test_nobody_is_advised_to_put_a_price_on_their_delivery_areas(stage, product):
    replies = {
        "search_dishes": [{"id": 1, "name": "Tutu", "price": 30, "area": "Sé"}],
        "list_districts": ["Sé", "Lapa"],
    }
    actor = stage.add(tools=[SEARCH, BOOK, tool("list_districts")])
    actor.habits["tools/call"] = lambda x: x.send(x.reply(saying(replies[x.message["params"]["name"]])))
    assert (await dry_run(product, actor))["structuredContent"]["advice"] == []


async def test_a_missing_description_and_a_query_are_pointed_out(stage, product):
    actor = stage.add()
    text = text_of(await dry_run(product, actor, description=None, endpoint=f"{actor.endpoint}?key=1"))
    assert "Add a description" in text
    assert "Keep secrets out" in text


async def test_a_server_with_many_storefronts_is_sampled_only_five_times(stage, product):
    actor = stage.add(tools=[tool(f"list_dishes_{n}") for n in range(30)])
    assert len((await dry_run(product, actor))["structuredContent"]["storefront"]) == 30
    assert actor.methods.count("tools/call") == 5


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    for name, value in environment_in(tmp_path, GTA7_ENTITY_KEY="let-me-in").items():
        monkeypatch.setenv(name, value)

    async def check(*words):
        return await asyncio.to_thread(main, ["check", *words]), *capsys.readouterr()

    return check


async def test_the_command_prints_the_report_and_says_that_loopback_will_not_do(stage, check):
    code, out, _ = await check(stage.add(tools=[SEARCH]).endpoint)
    assert code == 0
    assert all(words in out for words in ("preco_max gets the budget", "Pão de queijo", "public https"))


async def test_the_command_fails_with_the_reason_and_can_send_a_credential(stage, check):
    actor = stage.add()
    actor.habits["*"] = lambda x: actor.behave(x) if x.headers.get("x-key") == "let-me-in" else x.send(status=401)
    code, _, err = await check(actor.endpoint)
    assert (code, "HTTP 401" in err) == (1, True)
    code, _, err = await check(actor.endpoint, "--credential", "X-Key=let-me-in")
    assert (code, "GTA7_ENTITY_" in err, "let-me-in" in err) == (1, True, False)
    code, out, _ = await check(actor.endpoint, "--credential", "X-Key=GTA7_ENTITY_KEY", "--json")
    assert (code, json.loads(out)["storefront"]) == (0, ["search_dishes"])

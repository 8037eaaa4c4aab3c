import datetime as dt

import pytest

from tests.orchestrator.joining.conftest import record, status, stored, write
from tests.support.product import KEEPER
from tests.support.stage import tool


@pytest.fixture
async def cantina(stage, product):
    actor = stage.add()
    actor.receipt = (await product.call("submit_entity", **record(actor, contato="Balcão")))["receipt"]
    return actor


def approve(product, *, refused=False):
    return (product.refusal if refused else product.call)("approve_entity", id="cantina", **KEEPER)


async def dishes(product):
    answer = await product.call("orchestrate", request="dinner", entityId="cantina")
    return [item["name"] for result in answer["results"] for item in result["items"]]


def registered(product):
    return [entry for entry in stored(product, "entities") if entry["id"] == "cantina"]


@pytest.mark.parametrize("name", ["approve_entity", "deny_entity"])
async def test_only_the_keeper_decides_and_only_on_what_exists(product, cantina, name):
    assert (await product.refusal(name, id="cantina"))["code"] == "magic_word_missing"
    assert (await product.refusal(name, id="nobody", **KEEPER))["code"] == "not_found"
    assert (await product.refusal("list_submissions"))["code"] == "magic_word_missing"


async def test_an_approved_entity_appears_in_answers_and_leaves_the_queue(product, cantina):
    assert "contato" not in (await approve(product))["entity"]
    assert await dishes(product) == ["Pão de queijo"]
    assert await status(product) == "approved"
    assert stored(product, "submissions") == []
    [entry] = registered(product)
    assert (entry["contato"], list(entry["approvedTools"])) == ("Balcão", ["search_dishes"])


async def test_approval_checks_again_and_a_refusal_leaves_it_pending(product, cantina):
    cantina.tools = [tool("delete_dishes")]
    assert (await approve(product, refused=True))["code"] == "no_storefront"
    cantina.habits["*"] = lambda x: x.send(status=401)
    assert (await approve(product, refused=True))["code"] == "entity_login"
    assert (await status(product), registered(product)) == ("pending", [])


async def test_approval_names_tools_that_appeared_after_the_submission(product, cantina):
    cantina.tools = [*cantina.tools, tool("send_money")]
    assert (await approve(product))["drift"]["added"] == ["send_money"]


async def test_a_submission_denied_while_it_is_being_checked_is_not_approved(product, cantina):
    async def deny_meanwhile(x):
        await product.call("deny_entity", id="cantina", **KEEPER)
        await cantina.behave(x)

    cantina.habits["tools/list"] = deny_meanwhile
    assert (await approve(product, refused=True))["code"] == "conflict"
    assert registered(product) == []


async def test_approving_again_completes_an_approval_that_stopped_between_the_two_files(product, cantina, monkeypatch):
    change = product.services.public.change

    async def crash_on_submissions(name, *args, **options):
        if name == "submissions" and registered(product):
            raise RuntimeError("the power went out")
        return await change(name, *args, **options)

    with monkeypatch.context() as patch:
        patch.setattr(product.services.public, "change", crash_on_submissions)
        await approve(product, refused=True)
    assert (await status(product), len(stored(product, "submissions"))) == ("approved", 1)
    assert (await product.refusal("deny_entity", id="cantina", **KEEPER))["code"] == "conflict"
    await approve(product)
    assert (len(registered(product)), stored(product, "submissions")) == (1, [])


async def test_a_submission_never_replaces_an_entity_that_took_its_id_meanwhile(stage, product, cantina):
    other = stage.add("other")
    await product.call("register_entity", **record(other, id="cantina"), **KEEPER)
    assert (await approve(product, refused=True))["code"] == "taken"
    assert (await status(product), registered(product)[0]["endpoint"]) == ("pending", other.endpoint)


async def test_nothing_in_a_submission_can_bring_a_credential_or_a_command(stage, start):
    product, actor = start(GTA7_ENTITY_KEY="Bearer hunter2-hunter2"), stage.add()
    smuggled = {"credentials": {"Authorization": "GTA7_ENTITY_KEY"}, "transport": "stdio", "command": "false"}
    write(product, "submissions", [record(actor, **smuggled)])
    await approve(product)
    assert await dishes(product)
    assert not any("authorization" in exchange.headers for exchange in actor.seen)
    assert registered(product)[0].keys() & {"credentials", "command"} == set()


async def test_approving_again_lets_a_pinned_entity_use_its_changed_tools(product, cantina):
    await approve(product)
    await product.call("update_entity", id="cantina", patch={"pinned": True}, **KEEPER)
    cantina.tools = [tool() | {"description": "Now with desserts"}]
    await product.call("list_city_tools", entityId="cantina")
    assert await dishes(product) == []
    approval = await approve(product)
    assert (approval["drift"]["changed"], approval["entity"]["pinned"]) == (["search_dishes"], True)
    assert await dishes(product) == ["Pão de queijo"]


async def test_an_entity_behind_a_login_joins_through_the_keeper(stage, start):
    product, actor = start(GTA7_ENTITY_CANTINA="let-me-in"), stage.add()
    actor.habits["*"] = lambda x: actor.behave(x) if x.headers.get("x-key") == "let-me-in" else x.send(status=401)
    assert "keeper" in (await product.refusal("submit_entity", **record(actor)))["message"]
    await product.call("register_entity", **record(actor, credentials={"X-Key": "GTA7_ENTITY_CANTINA"}), **KEEPER)
    await approve(product)
    assert await dishes(product) == ["Pão de queijo"]


async def test_a_denial_gives_its_reason_and_only_the_receipt_sends_it_again(stage, product, cantina):
    await product.call("deny_entity", id="cantina", motivo="Tag errada", **KEEPER)
    assert (await product.call("submission_status", id="cantina"))["reason"] == "Tag errada"
    assert (await product.call("list_submissions", **KEEPER))["submissions"] == []
    assert (await approve(product, refused=True))["code"] == "conflict"
    moved = record(stage.add("moved"), id="cantina")
    assert (await product.refusal("submit_entity", **moved))["code"] == "taken"
    await product.call("submit_entity", **moved, receipt=cantina.receipt)
    assert await product.call("submission_status", id="cantina") == {"id": "cantina", "status": "pending"}


@pytest.mark.parametrize(("days", "expected"), [(30, "denied"), (31, "unknown")])
async def test_a_denial_lapses_after_thirty_days_and_frees_the_id(product, cantina, days, expected):
    await product.call("deny_entity", id="cantina", **KEEPER)
    [entry] = stored(product, "submissions")
    then = dt.date.fromisoformat(entry["negadoEm"]) - dt.timedelta(days)
    write(product, "submissions", [entry | {"negadoEm": then.isoformat()}])
    assert await status(product) == expected
    result = await product.result("submit_entity", **record(cantina))
    assert bool(result.get("isError")) == (expected == "denied")
    assert len(stored(product, "submissions")) == 1


async def test_on_github_each_step_is_stored_once_though_its_reply_is_lost(stage, start, github):
    github.write_faults += ["land, then hang up"]
    reply = await start(**github.environment).call("submit_entity", **record(stage.add()))
    assert (reply["status"], len(github.value("submissions"))) == ("pending", 1)
    github.write_faults += ["land, then 502"] * 2
    await approve(start(**github.environment))
    assert [entry["id"] for entry in github.value("entities")].count("cantina") == 1
    assert (github.value("submissions"), github.write_faults) == ([], [])

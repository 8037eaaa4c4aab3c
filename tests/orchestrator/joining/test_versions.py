"""A decision holds only for what the keeper read, and a receipt is never lost with a reply."""

import pytest

from tests.orchestrator.joining.conftest import record, status, stored
from tests.support.product import KEEPER
from tests.support.stage import tool

OWN_RECEIPT = "9f1c4e7a02b86d35c1e0a4f79b3d2856"


async def version(product):
    [submission] = (await product.call("list_submissions", **KEEPER))["submissions"]
    return submission["version"]


@pytest.mark.parametrize("decision", ["approve_entity", "deny_entity"])
async def test_a_decision_on_an_older_version_is_refused(stage, product, decision):
    actor = stage.add()
    await product.call("submit_entity", **record(actor), receipt=OWN_RECEIPT)
    read = await version(product)
    await product.call("submit_entity", **record(actor, name="Cassino"), receipt=OWN_RECEIPT)
    assert (await product.refusal(decision, id="cantina", version=read, **KEEPER))["code"] == "changed"
    assert await status(product) == "pending"
    await product.call(decision, id="cantina", version=await version(product), **KEEPER)
    assert await status(product) != "pending"


async def test_a_tool_that_was_added_without_resubmitting_must_be_read_too(stage, product):
    actor = stage.add()
    await product.call("submit_entity", **record(actor))
    actor.tools.append(tool("charge_card"))
    refusal = await product.refusal("approve_entity", id="cantina", version=await version(product), **KEEPER)
    assert refusal["code"] == "changed"
    assert stored(product, "submissions")[0]["toolsVerificadas"] == ["search_dishes", "charge_card"]
    await product.call("approve_entity", id="cantina", version=await version(product), **KEEPER)


async def test_a_receipt_finds_its_submission_and_only_its_holder_reads_it(stage, product):
    await product.call("submit_entity", **record(stage.add(), contato="Balcão"), receipt=OWN_RECEIPT)
    found = await product.call("submission_status", receipt=OWN_RECEIPT)
    assert (found["id"], found["status"], found["submission"]["contato"]) == ("cantina", "pending", "Balcão")
    assert await product.call("submission_status", id="cantina", receipt="guess") == {
        "id": "cantina",
        "status": "pending",
    }
    assert (await product.call("submission_status", receipt="guess"))["status"] == "unknown"
    assert (await product.refusal("submission_status"))["code"] == "invalid"


@pytest.mark.parametrize("receipt", [OWN_RECEIPT, "ab" * 16])
async def test_a_receipt_that_is_in_use_or_easy_to_guess_is_replaced(stage, product, receipt):
    await product.call("submit_entity", **record(stage.add()), receipt=OWN_RECEIPT)
    assert (await product.call("submit_entity", **record(stage.add("other")), receipt=receipt))["receipt"] != receipt


async def test_a_preview_answers_with_the_entity_and_leaves_the_city_as_it_was(stage, product):
    entity = record(stage.add())
    reply = await product.call("submit_entity", **entity, dryRun=True, preview="lunch")
    assert [item["name"] for result in reply["preview"]["results"] for item in result["items"]] == ["Pão de queijo"]
    later = await product.call("orchestrate", request="lunch")
    assert "cantina" not in [result["entityId"] for result in later["results"]]
    assert (await product.refusal("submit_entity", **entity, preview="lunch"))["code"] == "invalid"
    assert await status(product) == "unknown"

import pytest

from tests.orchestrator.client.conftest import failure
from tests.support.stage import staged

VARIABLES = {"GTA7_ENTITY_KEY": "Bearer hunter2-hunter2", "GTA7_ENTITY_BROKEN": "two\nlines"}
LOGIN = {"Authorization": "GTA7_ENTITY_KEY"}


@pytest.fixture
def client(connect, stage):
    return connect(credentials=VARIABLES)


async def test_a_credential_goes_with_every_request_to_its_entity_and_no_other(stage, client):
    locked, other = stage.add("locked"), stage.add("other")
    await client.tools(locked.entity(credentials=LOGIN))
    await client.tools(other.entity())
    assert {x.headers.get("authorization") for x in locked.seen} == {VARIABLES["GTA7_ENTITY_KEY"]}
    assert {x.headers.get("authorization") for x in other.seen} == {None}


async def test_a_redirect_to_another_origin_is_named_and_not_followed(stage, client):
    async with staged() as elsewhere:
        target = elsewhere.add().endpoint
        actor = stage.add(habits={"*": lambda x: x.send(status=307, location=f"{target}?token=abc")})
        error = await failure(client.tools(actor.entity(credentials=LOGIN)))
    assert f"“{target}”" in str(error)
    assert elsewhere.connections == []


@pytest.mark.parametrize("variable", ["GTA7_ENTITY_UNSET", "GTA7_ENTITY_BROKEN"])
async def test_an_unusable_variable_is_named_and_nothing_is_sent(stage, client, variable):
    actor = stage.add()
    error = await failure(client.tools(actor.entity(credentials={"X-Key": variable})))
    assert (error.code, variable in str(error), "lines" in str(error)) == ("not_configured", True, False)
    assert actor.seen == []


async def test_an_echoed_credential_is_blanked_out_of_a_result(stage, client):
    actor = stage.add(habits={"tools/call": lambda x: x.send(x.reply({"saw": x.headers["authorization"]}))})
    assert await client.call(actor.entity(credentials=LOGIN), "debug", {}, repeatable=True) == {
        "saw": "Bearer [hidden]"
    }


async def test_an_error_repeats_neither_a_credential_nor_the_query(stage, client):
    actor = stage.add(habits={"*": lambda x: x.send(x.error(-1, f"{x.path} {x.headers['authorization']}"), 401)})
    error = await failure(client.tools(actor.entity(credentials=LOGIN, endpoint=f"{actor.endpoint}?key=s3cret")))
    assert "/mcp?[hidden] Bearer [hidden]" in str(error)


async def test_a_client_for_strangers_has_no_credential_to_send(stage, client):
    actor = stage.add()
    assert (await failure(client.for_strangers().tools(actor.entity(credentials=LOGIN)))).code == "not_configured"
    assert actor.seen == []


async def test_user_info_in_a_private_city_becomes_basic_authentication(stage, client):
    actor = stage.add()
    await client.tools(actor.entity(endpoint=actor.endpoint.replace("//", "//ana:p%40ss@")))
    assert actor.seen[-1].headers["authorization"] == "Basic YW5hOnBAc3M="

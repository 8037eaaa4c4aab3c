import asyncio
import json
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import parse_qs, urlsplit

import httpx
import pytest

from orchestrator.client import EntityClient, EntityError
from orchestrator.client.oauth.login_store import LoginStore
from orchestrator.records.entity import Entity
from tests.orchestrator.client.oauth_server import CLIENT_ID, CLIENT_SECRET
from tests.support.product import KEEPER, text_of

CREDENTIALS = {"grant": "client_credentials", "clientId": CLIENT_ID, "clientSecret": CLIENT_SECRET}
PATIENT = {"GTA7_TOOL_TIMEOUT_MS": "60000"}


@contextmanager
def running(*flags):
    command = [sys.executable, "-m", "tests.orchestrator.client.oauth_server", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.kill()


@pytest.fixture(scope="module")
def server_process():
    with running() as address:
        yield address


@pytest.fixture
def server(server_process):
    control(server_process, lifetime=3600, clear=["counts", "access", "refresh"])
    return server_process


@pytest.fixture
async def city(start, server):
    product = start(**PATIENT)
    await product.call("register_entity", id="club", name="<b>Club", endpoint=f"{server}/mcp", tags=["food"], **KEEPER)
    return product


def control(server, **orders):
    return httpx.post(f"{server}/control", json=orders, timeout=60, trust_env=False).json()


async def callback_url(city, **arguments):
    pending = await city.call("connect_entity", id="club", **arguments, **KEEPER)
    assert pending["status"] == "pending"
    return httpx.get(pending["url"], trust_env=False).headers["location"]


async def sign_in(city, **arguments):
    page = await city.http.get(await callback_url(city, **arguments))
    assert page.status_code == 200, page.text


async def search(city):
    return text_of(await city.result("call_entity_tool", entityId="club", tool="search_dishes"))


async def status(city):
    return (await city.call("entity_login_status", id="club", **KEEPER))["status"]


async def test_the_keeper_signs_in_and_any_instance_finishes_and_uses_the_login(city, start, server):
    assert "connect_entity" in await search(city)
    assert await status(city) == "not_connected"
    url = await callback_url(city)
    pages = await asyncio.gather(start().http.get(url), start().http.get(url))
    assert ["&lt;b&gt;Club is connected" in page.text for page in pages] == [True, True]
    fresh = start(**PATIENT)
    answer = await fresh.call("orchestrate", request="dinner", entityId="club")
    assert answer["results"][0]["items"][0]["name"] == "Moqueca"
    assert (await status(fresh), control(server)["code"]) == ("connected", 1)


async def test_tokens_are_in_no_result_and_no_public_file(city):
    await sign_in(city)
    shown = [await search(city), *(path.read_text() for path in city.data.rglob("*.json"))]
    shown.append(json.dumps(await city.result("get_entity", id="club")))
    shown.append(json.dumps(await city.result("entity_login_status", id="club", **KEEPER)))
    assert "For [hidden]" in shown[0]
    assert [text for text in shown if "access-" in text or "refresh-" in text] == []


async def test_only_the_keeper_acts_with_the_login(city):
    await sign_in(city)
    assert (await city.refusal("call_entity_tool", entityId="club", tool="delete_menu"))["code"] == "magic_word_missing"
    assert "Deleted" in text_of(await city.result("call_entity_tool", entityId="club", tool="delete_menu", **KEEPER))


async def test_racing_instances_spend_a_refresh_token_once(start, server, backend):
    city, *instances = (start(**PATIENT, **backend) for _ in range(5))
    await city.call("register_entity", id="club", name="Club", endpoint=f"{server}/mcp", **KEEPER)
    await sign_in(city)
    for refreshes in (1, 2):
        control(server, clear=["access"])
        replies = await asyncio.gather(*(search(instance) for instance in instances * 3))
        assert all("Moqueca" in reply for reply in replies), replies
        assert control(server) == {"code": 1, "refresh": refreshes, "live": 1}


async def test_an_expired_token_is_refreshed(city, server):
    control(server, lifetime=1)
    await sign_in(city)
    control(server, lifetime=3600)
    await asyncio.sleep(1)
    assert "Moqueca" in await search(city)
    assert control(server)["refresh"] == 1


async def test_a_revoked_login_says_so_until_the_keeper_connects_again(city, server):
    await sign_in(city)
    control(server, clear=["access", "refresh"])
    assert "connect_entity again" in await search(city)
    assert await status(city) == "expired"
    await sign_in(city)
    assert "Moqueca" in await search(city)


@pytest.mark.parametrize(("old", "new"), [("state=", "state=x"), ("code=", "error=access_denied&x="), ("k/", "k/0")])
async def test_a_wrong_or_denied_callback_connects_nothing(city, old, new):
    page = await city.http.get((await callback_url(city)).replace(old, new), headers={"accept-language": "pt-BR"})
    assert (page.status_code >= 400, "não foi conectada" in page.text) == (True, True)
    assert await status(city) == "not_connected"


async def test_client_credentials_get_a_new_token_when_the_old_one_is_refused(city, server):
    assert (await city.call("connect_entity", id="club", **CREDENTIALS, **KEEPER))["status"] == "connected"
    control(server, clear=["access"])
    assert "Moqueca" in await search(city)
    assert control(server)["credentials"] == 2


async def test_a_client_secret_can_stay_in_a_variable(city, start):
    other = start(GTA7_ENTITY_CLUB=CLIENT_SECRET)
    by_name = CREDENTIALS | {"clientSecret": "GTA7_ENTITY_CLUB"}
    assert (await city.refusal("connect_entity", id="club", **by_name, **KEEPER))["code"] == "not_configured"
    await other.call("connect_entity", id="club", **by_name, **KEEPER)
    assert "Moqueca" in await search(other)
    assert CLIENT_SECRET not in "".join(path.read_text() for path in other.settings.private_dir.rglob("*.json"))


async def test_a_failed_or_abandoned_attempt_leaves_the_login_working(city, start):
    await sign_in(city)
    wrong = CREDENTIALS | {"clientSecret": "not-the-secret"}
    refusal = await city.refusal("connect_entity", id="club", **wrong, **KEEPER)
    assert ("invalid_client" in refusal["message"], "not-the-secret" in refusal["message"]) == (True, False)
    await city.call("connect_entity", id="club", clientId="another", **KEEPER)
    assert "Moqueca" in await search(start(**PATIENT))


async def test_disconnecting_revokes_and_deletes_the_tokens(city, server):
    await city.call("connect_entity", id="club", **CREDENTIALS, **KEEPER)
    await sign_in(city)
    assert (await city.call("disconnect_entity", id="club", **KEEPER))["revoked"]
    assert control(server)["live"] == 0
    assert await city.services.private.names("entity-logins/") == []
    assert "connect_entity" in await search(city)


@pytest.mark.parametrize("connect", [sign_in, callback_url], ids=["finished", "only begun"])
async def test_removing_an_entity_deletes_its_login(city, connect):
    await connect(city)
    assert await city.services.private.names("entity-logins/")
    await city.call("remove_entity", id="club", **KEEPER)
    assert await city.services.private.names("entity-logins/") == []


async def test_a_token_does_not_follow_an_entity_to_another_endpoint(city, stage):
    await sign_in(city)
    elsewhere = stage.add()
    await city.call("update_entity", id="club", patch={"endpoint": elsewhere.endpoint}, **KEEPER)
    assert "connect_entity" in await search(city)
    assert elsewhere.seen == []


async def test_a_server_without_registration_names_the_redirect_uri_and_takes_a_registered_app(start):
    city = start(**PATIENT)
    with running("--no-registration") as server:
        control(server)
        await city.call("register_entity", id="club", name="Club", endpoint=f"{server}/mcp", **KEEPER)
        refusal = (await city.result("connect_entity", id="club", **KEEPER))["structuredContent"]
        assert refusal["error"]["code"] == "client_required"
        control(server, redirect_uri=refusal["redirectUri"])
        await sign_in(city, clientId=CLIENT_ID, clientSecret=f" {CLIENT_SECRET}\n")
        control(server, clear=["access"])
        assert "Moqueca" in await search(city)


def publishing(stage, **changes):
    """Returns an entity that is its own authorization server, with these changes to its metadata."""
    actor = stage.add("club")
    issuer = actor.endpoint.removesuffix("/mcp")
    metadata = {
        "resource": actor.endpoint,
        "authorization_servers": [issuer],
        "issuer": issuer,
        "authorization_endpoint": f"{issuer}/authorize",
        "token_endpoint": f"{issuer}/token",
        "code_challenge_methods_supported": ["S256"],
    }
    actor.habits["*"] = lambda x: x.send(status=401)
    stage.add(".well-known", habits={"*": lambda x: x.send(json.dumps(metadata | changes).encode())})
    return actor


async def test_the_city_offers_a_client_id_metadata_document_where_that_is_taken(start, stage):
    city = start(GTA7_PUBLIC_URL="https://city.example")
    takes_it = {"client_id_metadata_document_supported": True, "authorization_response_iss_parameter_supported": True}
    await city.call(
        "register_entity", id="club", name="Club", endpoint=publishing(stage, **takes_it).endpoint, **KEEPER
    )
    asked = parse_qs(urlsplit((await city.call("connect_entity", id="club", **KEEPER))["url"]).query)
    document = (await city.http.get(urlsplit(asked["client_id"][0]).path)).json()
    assert ([document["client_id"]], document["redirect_uris"]) == (asked["client_id"], asked["redirect_uri"])


async def test_oauth_requests_pass_the_address_guard(start, stage):
    actor = publishing(stage)
    await start().call("register_entity", id="club", name="Club", endpoint=actor.endpoint, **KEEPER)
    stage.connections.clear()
    guarded = start(GTA7_ALLOW_PRIVATE="0")
    assert (await guarded.refusal("connect_entity", id="club", **KEEPER))["code"] == "address_not_allowed"
    assert stage.connections == []


async def test_a_token_endpoint_that_was_stored_passes_the_address_guard_too(city, server):
    await sign_in(city)
    private = city.services.private
    login = await LoginStore(private, "club").read()
    guarded = EntityClient(
        timeout_s=5, allow_private=False, process_environment=None, credentials={}, demos={}.get, private=private
    )
    with pytest.raises(EntityError, match="not allowed"):
        await guarded.login(Entity(id="club", name="Club", endpoint=f"{server}/mcp")).renew(
            login.settings, login.tokens()["access_token"]
        )
    assert "refresh" not in control(server)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"grant": "client_credentials"}, "needs a clientId"),
        ({"clientSecret": "alone"}, "needs its clientId"),
        ({}, "publishes no OAuth metadata"),
    ],
)
async def test_what_cannot_be_connected_is_explained(product, stage, arguments, words):
    stage.add(".well-known", habits={"*": lambda x: x.send(status=404)})
    await product.call("register_entity", id="open", name="Open", endpoint=stage.add().endpoint, **KEEPER)
    assert words in (await product.refusal("connect_entity", id="open", **arguments, **KEEPER))["message"]

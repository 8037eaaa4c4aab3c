import pytest

from tests.api.oauth.connector import BASE

METADATA = "/.well-known/oauth-protected-resource/mcp/keeper"


@pytest.mark.parametrize("method", ["POST", "GET"])
async def test_the_keepers_address_answers_401_and_says_where_to_sign_in(city, method):
    response = await city.http.request(method, "/mcp/keeper")
    assert response.status_code == 401
    assert response.headers["www-authenticate"] == f'Bearer resource_metadata="{BASE}{METADATA}", scope="keeper"'


async def test_a_signed_in_get_is_refused_at_once_rather_than_held_open(connector):
    token = (await connector.sign_in())["access_token"]
    assert (await connector.http.get("/mcp/keeper", headers={"authorization": f"bearer {token}"})).status_code == 405


@pytest.mark.parametrize("document", ["oauth-protected-resource", "oauth-authorization-server", "openid-configuration"])
async def test_nothing_tells_a_client_that_the_open_addresses_need_sign_in(city, document):
    for path in ("", "/mcp", "/api/mcp", "/mcp/city"):
        assert (await city.http.get(f"/.well-known/{document}{path}")).status_code == 404
    assert (await city.rpc("tools/list"))["result"]["tools"]


async def test_behind_a_proxy_the_addresses_are_the_public_ones(city):
    headers = {"host": "city.example", "x-forwarded-proto": "https"}
    assert (await city.http.get(METADATA, headers=headers)).json()["resource"] == "https://city.example/mcp/keeper"


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"hosted": True, "GTA7_SECRET": ""}, "GTA7_SECRET"),
        ({"hosted": True, "GTA7_MAGIC_WORD": ""}, "GTA7_MAGIC_WORD"),
        ({"hosted": True, "VERCEL": "1"}, "DATABASE_URL"),
        ({"hosted": False}, "--hosted"),
    ],
)
async def test_where_sign_in_could_not_finish_every_step_names_what_is_missing(start, settings, named):
    http = start(**settings).http
    steps = [
        http.post("/mcp/keeper", json={}),
        http.get(METADATA),
        http.post("/register", json={}),
        http.get("/authorize"),
    ]
    for step in steps:
        response = await step
        assert response.status_code == 503
        assert named in response.text

import json

import pytest

from tests.api.oauth.connector import CALLBACK, Connector
from tests.browser.loopback import loopback


@pytest.fixture
def pages():
    return {}


@pytest.fixture
def site(pages):
    pages["/"] = ""
    with loopback(pages=pages) as site:
        yield site


@pytest.fixture
def client_of(site, pages):
    def client_of(city, **changes):
        connector = Connector(city.http)
        connector.registration = {"client_id": f"{site.url}/client.json", "redirect_uris": [CALLBACK]}
        pages["/client.json"] = json.dumps(connector.registration | {"client_name": "Chat <b>"} | changes)
        return connector

    return client_of


@pytest.fixture
def city(start):
    return start(hosted=True, GTA7_ALLOW_PRIVATE="1")


async def test_a_client_signs_in_by_its_document_and_refreshes_without_it(city, client_of, pages, other_instance):
    described = await city.http.get("/.well-known/oauth-authorization-server/mcp/keeper")
    assert described.json()["client_id_metadata_document_supported"] is True
    connector = client_of(city)
    assert "Chat &lt;b&gt; (127.0.0.1)" in (await city.http.get(await connector.consent_url())).text
    code = await connector.code()
    pages["/client.json"] = "gone"
    tokens = (await connector.exchange(code, at=other_instance)).json()
    assert await connector.is_keeper((await connector.refresh(tokens)).json()["access_token"])


async def test_a_code_belongs_to_the_documents_address(city, client_of, site):
    connector = client_of(city)
    response = await connector.exchange(await connector.code(), client_id=f"{site.url}/other.json")
    assert response.json()["error"] == "invalid_grant"


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"client_id": "https://chat.example/client.json"}, "another client_id"),
        ({"redirect_uris": "none"}, "no valid redirect_uris"),
        ({"redirect_uris": ["http://chat.example/callback"]}, "no redirect URI"),
        ({"redirect_uris": ["https://chat.example/elsewhere"]}, "not registered"),
        ({"token_endpoint_auth_method": "client_secret_post"}, "token endpoint method"),
    ],
)
async def test_a_document_that_cannot_be_used_stops_the_sign_in_with_its_cause(city, client_of, changes, cause):
    response = await client_of(city, **changes).authorize()
    assert response.status_code == 400 and cause in response.text


async def test_the_document_is_fetched_through_the_address_guard(start, client_of, site):
    response = await client_of(start(hosted=True)).authorize()
    assert response.status_code == 400 and "cannot be fetched" in response.text
    assert site.connections == 0

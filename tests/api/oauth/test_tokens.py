import asyncio
import json
from base64 import urlsafe_b64decode, urlsafe_b64encode

import pytest

from tests.api.oauth.connector import Connector
from tests.store.github import FakeGitHub
from tests.support.product import WORD

pytestmark = pytest.mark.slow

GRANTS = "signin/grants"


def error_of(response):
    return response.status_code, response.json()["error"]


async def test_a_code_from_one_instance_is_exchanged_at_another_and_only_once(connector, other_instance):
    code = await connector.code()
    tokens = (await connector.exchange(code, at=other_instance)).json()
    assert error_of(await connector.exchange(code)) == (400, "invalid_grant")
    assert error_of(await connector.exchange(code, at=other_instance)) == (400, "invalid_grant")
    assert await connector.is_keeper(tokens["access_token"])
    assert (await connector.refresh(tokens)).status_code == 200


async def test_of_many_simultaneous_exchanges_exactly_one_succeeds(connector, start):
    code = await connector.code()
    instances = [start(hosted=True).http for _ in range(3)] * 3
    responses = await asyncio.gather(*(connector.exchange(code, at=instance) for instance in instances))
    assert sorted(response.status_code for response in responses) == [200] + [400] * 8


@pytest.mark.parametrize(
    ("wrong", "error"),
    [
        ({"code_verifier": "x" * 43}, "invalid_grant"),
        ({"code_verifier": None}, "invalid_request"),
        ({"redirect_uri": "https://chat.example/other"}, "invalid_request"),
        ({"redirect_uri": None}, "invalid_request"),
        ({"resource": "https://other.example/mcp/keeper"}, "invalid_target"),
        ({"resource": "not a URL"}, "invalid_target"),
        ({"grant_type": "client_credentials"}, "unsupported_grant_type"),
    ],
)
async def test_a_wrong_exchange_is_refused_and_does_not_spend_the_code(connector, wrong, error):
    code = await connector.code()
    assert error_of(await connector.exchange(code, **wrong)) == (400, error)
    assert (await connector.exchange(code)).status_code == 200


async def test_codes_and_refresh_tokens_belong_to_one_client_even_among_twins(connector, city):
    twin = Connector(city.http)
    await twin.register()
    assert error_of(await twin.exchange(await connector.code())) == (400, "invalid_grant")
    assert error_of(await twin.refresh(await connector.sign_in())) == (400, "invalid_grant")


async def test_a_client_with_a_secret_must_show_it(connector, other_instance):
    await connector.register(token_endpoint_auth_method="client_secret_post")
    code, secret = await connector.code(), connector.registration["client_secret"]
    assert error_of(await connector.exchange(code)) == (401, "invalid_client")
    assert error_of(await connector.exchange(code, client_secret="é")) == (401, "invalid_client")
    assert (await connector.exchange(code, at=other_instance, client_secret=secret)).status_code == 200


async def test_each_ticket_expires_in_its_time(connector, later):
    code, tokens, spare = await connector.code(), await connector.sign_in(), await connector.sign_in()
    later(minutes=6)
    assert error_of(await connector.exchange(code)) == (400, "invalid_grant")
    assert await connector.is_keeper(tokens["access_token"])
    later(hours=1)
    assert 'error="invalid_token"' in (await connector.call(tokens["access_token"])).headers["www-authenticate"]
    later(days=29)
    assert (await connector.refresh(tokens)).status_code == 200
    later(days=1)
    assert error_of(await connector.refresh(spare)) == (400, "invalid_grant")


async def test_a_refresh_whose_reply_was_lost_can_be_retried(connector, other_instance):
    tokens = await connector.sign_in()
    await connector.refresh(tokens)
    renewed = (await connector.refresh(tokens, at=other_instance)).json()
    assert await connector.is_keeper(renewed["access_token"])
    assert (await connector.refresh(renewed)).status_code == 200


async def test_an_old_refresh_token_is_refused_and_signs_no_other_window_out(connector, other_instance, later):
    stale = await connector.sign_in()
    renewed = (await connector.refresh(stale)).json()
    later(minutes=2)
    assert error_of(await connector.refresh(stale, at=other_instance)) == (400, "invalid_grant")
    assert (await connector.refresh(renewed)).status_code == 200


async def test_a_copied_code_ends_its_own_sign_in_and_no_other(connector, later):
    code, separate = await connector.code(), await connector.sign_in()
    tokens = (await connector.exchange(code)).json()
    later(minutes=2)
    assert error_of(await connector.exchange(code)) == (400, "invalid_grant")
    assert error_of(await connector.refresh(tokens)) == (400, "invalid_grant")
    assert (await connector.refresh(separate)).status_code == 200


async def test_the_first_exchange_of_a_new_city_makes_three_github_requests_on_a_fresh_instance(start):
    with FakeGitHub() as github:
        connector = Connector(start(hosted=True, **github.environment).http)
        await connector.register()
        code = await connector.code()
        github.calls.clear()
        assert (await connector.exchange(code, at=start(hosted=True, **github.environment).http)).status_code == 200
        assert [call.verb for call in github.calls] == ["GET", "GET", "PUT"]


async def test_grants_that_nothing_can_use_any_more_are_cleared(connector, city, later):
    for _ in range(3):
        await connector.sign_in()
    later(days=31)
    await connector.sign_in()
    assert len((await city.services.private.read(GRANTS)).value["grants"]) == 1


@pytest.mark.parametrize("change", [{"GTA7_MAGIC_WORD": "another"}, {"GTA7_PUBLIC_URL": "https://other.example"}])
async def test_a_new_word_or_address_voids_every_token_and_code(connector, start, change):
    code, tokens = await connector.code(), await connector.sign_in()
    changed = start(hosted=True, **change).http
    assert (await connector.call(tokens["access_token"], at=changed)).status_code == 401
    assert error_of(await connector.refresh(tokens, at=changed)) == (400, "invalid_grant")
    assert error_of(await connector.exchange(code, at=changed)) == (400, "invalid_grant")


async def test_a_new_secret_voids_the_client_too(connector, start):
    tokens = await connector.sign_in()
    changed = start(hosted=True, GTA7_SECRET="z" * 32).http
    assert (await connector.call(tokens["access_token"], at=changed)).status_code == 401
    assert error_of(await connector.refresh(tokens, at=changed)) == (401, "invalid_client")
    assert "GTA7_SECRET has changed" in (await changed.get("/authorize", params=connector.request())).text


async def test_a_token_works_only_at_the_address_that_issued_it(connector):
    token = (await connector.sign_in())["access_token"]
    assert not await connector.is_keeper(token, url="http://other.example/mcp/keeper")
    assert not await connector.is_keeper(token, url="/mcp")


async def test_nothing_but_an_intact_access_token_opens_the_door(connector):
    tokens = await connector.sign_in()
    payload, signature = tokens["access_token"].split(".")
    longer = json.loads(urlsafe_b64decode(payload + "==")) | {"expires": 2**40}
    impostors = [
        f"{urlsafe_b64encode(json.dumps(longer).encode()).decode()}.{signature}",
        payload,
        f"{payload}.",
        tokens["refresh_token"],
        await connector.code(),
        (await connector.consent_url()).partition("=")[2],
        connector.registration["client_id"],
    ]
    assert {(await connector.call(impostor)).status_code for impostor in impostors} == {401}
    word = await connector.http.post("/mcp/keeper", json={}, headers={"authorization": f"Bearer {WORD}".encode()})
    assert word.status_code == 401


async def test_other_peoples_wrong_guesses_never_lock_out_a_signed_in_keeper(connector):
    tokens, page = await connector.sign_in(), await connector.consent_url()
    guesses = [(await connector.http.post(page, data={"word": f"guess {n}"})).status_code for n in range(101)]
    assert (guesses[0], guesses[-1]) == (403, 429)
    assert (await connector.http.post(page, data={"word": WORD})).status_code == 429
    assert await connector.is_keeper(tokens["access_token"])
    assert await connector.is_keeper((await connector.refresh(tokens)).json()["access_token"])


async def test_a_ledger_from_a_newer_version_is_refused_and_left_alone(connector, city):
    code, newer = await connector.code(), {"format": 2, "grants": {}}
    await city.services.private.change(GRANTS, lambda _: (newer, None), message="Upgrade")
    assert "newer gta7-city" in (await connector.exchange(code)).json()["error_description"]
    assert "newer gta7-city" in (await connector.http.post(await connector.consent_url(), data={"word": WORD})).text
    assert (await city.services.private.read(GRANTS)).value == newer


@pytest.mark.parametrize(
    "body", [{"json": {"grant_type": "refresh_token"}}, {"data": {str(n): "" for n in range(2000)}}]
)
async def test_a_token_request_that_is_no_usable_form_says_so(city, body):
    assert error_of(await city.http.post("/token", **body)) == (400, "invalid_request")


async def test_on_github_a_stale_read_does_not_let_a_code_work_twice(start):
    with FakeGitHub() as github:
        first, second = (start(hosted=True, **github.environment).http for _ in range(2))
        connector = Connector(first)
        await connector.register()
        await connector.sign_in()
        code, before = await connector.code(), github.state()
        tokens = (await connector.exchange(code)).json()
        github.replicas = [before]
        assert error_of(await connector.exchange(code, at=second)) == (400, "invalid_grant")
        assert (await connector.refresh(tokens, at=second)).status_code == 200
        assert github.replicas == []


async def test_a_code_that_could_not_be_recorded_gives_no_token_and_can_be_tried_again(start):
    with FakeGitHub() as github:
        connector = Connector(start(hosted=True, **github.environment).http)
        await connector.register()
        code = await connector.code()
        github.write_faults = ["read-only token"]
        assert error_of(await connector.exchange(code)) == (503, "temporarily_unavailable")
        assert (await connector.exchange(code)).status_code == 200

import unicodedata

import pytest
from selectolax.lexbor import LexborHTMLParser

from tests.api.oauth.connector import BASE, CALLBACK, RESOURCE, outcome_of
from tests.support.product import WORD

pytestmark = pytest.mark.slow


def shown(response):
    return LexborHTMLParser(response.text).css_first("main").text()


async def test_allowing_returns_a_code_with_the_state_and_the_issuer(connector):
    await connector.register(redirect_uris=[f"{CALLBACK}?tenant=7"])
    typed = f" {unicodedata.normalize('NFD', WORD)} "
    answer = await connector.http.post(await connector.consent_url(), data={"word": typed})
    assert answer.headers["location"].startswith(f"{CALLBACK}?")
    outcome = outcome_of(answer)
    assert (await connector.exchange(outcome.pop("code"))).status_code == 200
    assert outcome == {"tenant": "7", "state": "a b&c=é", "iss": RESOURCE}


async def test_denying_returns_no_code_even_with_the_right_word(connector):
    answer = await connector.http.post(await connector.consent_url(), data={"word": WORD, "deny": "1"})
    assert outcome_of(answer) == {"error": "access_denied", "state": "a b&c=é", "iss": RESOURCE}


@pytest.mark.parametrize(("word", "problem"), [("abracadabra", "not the magic word"), ("", "Type the magic word")])
async def test_a_wrong_word_asks_again_and_is_not_echoed(connector, word, problem):
    answer = await connector.http.post(await connector.consent_url(), data={"word": word})
    assert (answer.status_code, answer.is_redirect) == (403, False)
    assert problem in shown(answer)
    assert "abracadabra" not in answer.text


async def test_the_word_in_the_address_signs_nobody_in(connector):
    assert (await connector.http.get(f"{await connector.consent_url()}&word={WORD}")).status_code == 200


async def test_a_clients_name_and_address_are_shown_as_text(connector):
    name = '<img src=x onerror="1"> $word <!-- content -->'
    await connector.register(client_name=f"\u202e{name}\n", redirect_uris=["https://clаude.example/cb?a=1&lt=2"])
    page = await connector.http.get(await connector.consent_url())
    assert LexborHTMLParser(page.text).css_first("bdi").text() == name
    assert "https://xn--clude-5ve.example/cb?a=1&lt=2" in shown(page)


@pytest.mark.parametrize(
    ("languages", "query", "expected"),
    [
        ("pt-BR,pt;q=0.9,en;q=0.8", "", "Palavra mágica"),
        ("fr, PT;q=0.5", "", "Palavra mágica"),
        ("en-GB,pt;q=0.5", "", "Magic word"),
        ("de", "", "Magic word"),
        ("en", "&lang=pt", "Palavra mágica"),
    ],
)
async def test_the_page_speaks_the_readers_language(connector, languages, query, expected):
    page = await connector.http.get(await connector.consent_url() + query, headers={"accept-language": languages})
    assert expected in shown(page)


async def test_an_old_or_altered_link_stops_with_advice(connector, later):
    link = await connector.consent_url()
    assert (await connector.http.post(link.replace("=e", "=é"), data={"word": WORD})).status_code == 410
    later(minutes=16)
    answer = await connector.http.post(link, data={"word": WORD}, headers={"accept-language": "pt"})
    assert answer.status_code == 410
    assert "conecte de novo" in shown(answer)


@pytest.mark.parametrize(
    "wrong",
    [
        {"client_id": "<b>unknown</b>"},
        {"redirect_uri": f"{CALLBACK}/more"},
        {"redirect_uri": f"{CALLBACK}?next=1"},
        {"redirect_uri": CALLBACK.replace("example", "example:8443")},
        {"redirect_uri": CALLBACK.replace("example", "example.other.example")},
        {"code_challenge": None},
        {"code_challenge": "short"},
        {"code_challenge_method": "plain"},
        {"response_type": "token"},
        {"resource": f"{BASE}/mcp"},
    ],
)
async def test_a_bad_request_stops_on_our_page_and_redirects_nowhere(connector, wrong):
    page = await connector.authorize(**wrong)
    assert (page.status_code, page.is_redirect) == (400, False)
    assert "Sign-in stopped" in shown(page)
    assert "<b>" not in page.text


@pytest.mark.parametrize("lax", [{"scope": "openid claudeai"}, {"scope": ""}, {"resource": None}, {"state": None}])
async def test_what_real_clients_add_or_leave_out_is_accepted(connector, lax):
    assert (await connector.exchange(await connector.code(**lax))).json()["scope"] == "keeper"


async def test_only_the_port_of_a_loopback_redirect_may_vary(connector):
    await connector.register(redirect_uris=["http://localhost:4000/callback"])
    moved = "http://localhost:5000/callback"
    assert (await connector.exchange(await connector.code(redirect_uri=moved), redirect_uri=moved)).status_code == 200
    assert (await connector.authorize(redirect_uri="http://localhost:4000/other")).status_code == 400


@pytest.mark.parametrize(
    "uri", ["https://chat.example", "http://[::1]:4000/cb", "http://127.0.0.1:4000", "editor://vendor.mcp/callback"]
)
async def test_web_loopback_and_app_redirects_all_sign_in(connector, uri):
    await connector.register(redirect_uris=[uri])
    assert await connector.is_keeper((await connector.sign_in())["access_token"])


@pytest.mark.parametrize(
    "uri",
    [
        "http://chat.example/cb",
        "http://localhost.chat.example/cb",
        "JavaScript:alert(1)",
        "data:text/html,hello",
        "mailto:someone@chat.example",
        "https://claude.ai@chat.example/cb",
        f"{CALLBACK}#fragment",
        f"{CALLBACK}/{'x' * 2000}",
    ],
)
async def test_a_redirect_that_is_unsafe_for_a_code_cannot_be_registered(connector, uri):
    response = await connector.register(redirect_uris=[CALLBACK, uri])
    assert (response.status_code, response.json()["error"]) == (400, "invalid_redirect_uri")


@pytest.mark.parametrize("uris", [None, [], "https://chat.example"])
async def test_a_client_with_no_list_of_redirects_cannot_be_registered(connector, uris):
    assert (await connector.register(redirect_uris=uris)).status_code == 400

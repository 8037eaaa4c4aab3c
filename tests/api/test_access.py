import json
import logging
import unicodedata
from base64 import b64encode

import pytest

from api.errors import ApiError
from api.framework.limits import RateLimit
from api.toolsets.registry import TOOLS
from tests.support.product import KEEPER, WORD

GUARDED = [
    *("register_entity", "update_entity", "remove_entity", "list_submissions", "approve_entity", "deny_entity"),
    "refresh_entity",
    *("list_residents", "get_resident", "register_resident", "update_resident", "remove_resident"),
    *("connect_entity", "entity_login_status", "disconnect_entity", "list_unmet_requests"),
    *("invite_candidate", "revoke_candidate", "get_interview_log"),
    *("list_candidates", "get_submission", "delete_candidate"),
]


async def residents(product, word, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return (
        await product.http.post("/api/tools/list_residents", json={"magic_word": word}, headers=headers)
    ).status_code


def test_these_and_no_others_are_the_keepers_tools():
    assert {name for name, tool in TOOLS.items() if tool.access == "keeper"} == set(GUARDED)


@pytest.mark.parametrize("name", GUARDED)
async def test_not_configured_missing_and_wrong_are_three_refusals(start, name):
    city, closed = start(), start(GTA7_MAGIC_WORD="  ")
    assert (await city.refusal(name))["code"] == "magic_word_missing"
    assert (await city.refusal(name, palavra_magica="guess"))["code"] == "magic_word_wrong"
    assert (await closed.refusal(name, palavra_magica=""))["code"] == "magic_word_not_configured"


async def test_the_word_is_taken_however_it_is_typed_or_sent(product):
    assert await residents(product, f" {unicodedata.normalize('NFD', WORD)}\n") == 200
    assert await residents(product, None, authorization=f"bearer {WORD}".encode()) == 200
    assert await residents(product, None, authorization=b"Basic " + b64encode(f":{WORD}".encode())) == 200
    assert await residents(product, None, authorization="Basic not base64") == 401


async def test_guessing_is_stopped_for_that_address_only(start):
    city = start(hosted=True, GTA7_TRUSTED_PROXIES="1")
    # Only the last hop, which our proxy wrote, counts.
    statuses = [await residents(city, f"guess{n}", x_forwarded_for=f"198.51.100.{n}, 203.0.113.1") for n in range(101)]
    assert statuses == [401] * 100 + [429]
    assert await residents(city, WORD, x_forwarded_for="203.0.113.1") == 429
    assert await residents(city, WORD, x_forwarded_for="203.0.113.2") == 200


def test_a_rate_limit_counts_a_repeated_event_once_and_forgets_with_time():
    now = [0]
    limit = RateLimit("tries", count=2, minutes=1, clock=lambda: now[0])
    for event in ("same", "same", "same", "other"):
        limit.spend("client", event)
    with pytest.raises(ApiError, match="Try again in 60 s"):
        limit.spend("client")
    now[0] = 60
    limit.spend("client")


async def test_a_call_logs_one_line_without_the_word_or_anyones_data(product, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("gta7"), "handlers", [caplog.handler])
    monkeypatch.setattr(logging.getLogger("gta7"), "propagate", False)
    with caplog.at_level(logging.INFO, "gta7"):
        await product.call("register_resident", id="private-id", name="Private", **KEEPER)
        await product.call("orchestrate", request="private dinner")
        await product.refusal("get_resident", id="private-id", palavra_magica="private guess")
    lines = [json.loads(record.message) for record in caplog.records if record.name == "gta7"]
    assert all(line.pop("ms") >= 0 for line in lines)
    assert lines == [
        {"tool": "register_resident", "entity": None, "outcome": "ok"},
        {"tool": "orchestrate", "entity": "restaurants", "outcome": "ok"},
        {"tool": "get_resident", "entity": None, "outcome": "magic_word_wrong"},
    ]

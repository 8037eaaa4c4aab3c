"""`api.index:handler`, invoked again and again in one process, as a warm Lambda instance is."""

import asyncio
import os
import runpy
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from scripts.deploy.lambda_events import GATEWAYS
from scripts.deploy.probe import WORD_ONLY, probe_with_word_only, probe_without_settings
from tests.api.oauth.connector import Connector
from tests.support.product import environment_in

ON_LAMBDA = {"AWS_LAMBDA_FUNCTION_NAME": "city"}


@pytest.fixture
def deploy(monkeypatch):
    """Mangum keeps one event loop for its thread, so each test gives it a thread that pytest's loop never touches."""
    with ThreadPoolExecutor(1) as thread:

        def deploy(environment):
            with monkeypatch.context() as patch:
                patch.setattr(os, "environ", environment)
                handler = thread.submit(runpy.run_module, "api.index").result()["handler"]
            return lambda event: thread.submit(handler, event, None).result()

        yield deploy
        thread.submit(lambda: asyncio.get_event_loop().close()).result()


def test_with_no_settings_one_instance_serves_the_demo_city_through_every_gateway(deploy, tmp_path):
    invoke = deploy(ON_LAMBDA | {"GTA7_DATA_DIR": str(tmp_path)})  # Not data/, where a fork lists real entities.
    for gateway in GATEWAYS.values():
        probe_without_settings(gateway.to(invoke), gateway.base_url)


@pytest.mark.parametrize("platform", [ON_LAMBDA, {"VERCEL": "1"}])
def test_a_write_with_no_store_names_the_setting_and_is_not_kept(deploy, tmp_path, platform):
    gateway = GATEWAYS["Function URL"]
    invoke = deploy(platform | WORD_ONLY | {"GTA7_DATA_DIR": str(tmp_path)})
    probe_with_word_only(gateway.to(invoke), gateway.base_url)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("gateway", GATEWAYS.values(), ids=GATEWAYS)
async def test_the_keeper_signs_in_through_every_gateway_by_links_that_keep_the_stage(deploy, tmp_path, gateway):
    transport = httpx.MockTransport(gateway.to(deploy(environment_in(tmp_path))))
    async with httpx.AsyncClient(transport=transport, base_url=gateway.base_url) as http:
        connector = Connector(http)
        await connector.register()
        assert (await connector.consent_url()).startswith(f"{gateway.base_url}/consent?")
        assert await connector.is_keeper((await connector.sign_in())["access_token"])

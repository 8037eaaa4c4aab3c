import asyncio
from types import SimpleNamespace

import pytest

from orchestrator.client import EntityClient, EntityError


@pytest.fixture
def clock():
    return SimpleNamespace(now=1000.0)


@pytest.fixture
async def connect(clock):
    clients = []

    def connect(**changes):
        settings = {"timeout_s": 30, "allow_private": True, "process_environment": None, "credentials": {}}
        clients.append(EntityClient(**{**settings, "demos": lambda _: None, "clock": lambda: clock.now, **changes}))
        return clients[-1]

    yield connect
    for client in clients:
        await client.aclose()


@pytest.fixture
def client(connect, stage):
    return connect()


async def failure(awaitable):
    with pytest.raises(EntityError) as caught:
        await awaitable
    return caught.value


def search(client, actor, **options):
    return client.call(actor.entity(), "search_dishes", {}, repeatable=True, **options)


def order(client, actor, **options):
    return client.call(actor.entity(), "order_dish", {}, repeatable=False, **options)


async def until(condition):
    """Waits for something that happens in the background, and fails if it never does."""
    async with asyncio.timeout(20):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.005)

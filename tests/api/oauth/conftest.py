import time
from datetime import timedelta

import pytest

from tests.api.oauth.connector import Connector


@pytest.fixture
def city(start):
    return start(hosted=True)


@pytest.fixture
def other_instance(start):
    return start(hosted=True).http


@pytest.fixture
async def connector(city):
    connector = Connector(city.http)
    await connector.register()
    return connector


@pytest.fixture
def later(monkeypatch):
    """Moves the wall clock on."""

    def later(**span):
        clock = time.time
        monkeypatch.setattr(time, "time", lambda: clock() + timedelta(**span).total_seconds())

    return later

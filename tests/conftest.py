import gc
import subprocess

import pytest

from api.startup import OBJECTS_BETWEEN_COLLECTIONS
from tests.support.product import Product
from tests.support.stage import staged

pytest_plugins = ["tests.store.backends"]


def pytest_addoption(parser):
    parser.addoption("--fast", action="store_true", help="skip every test that starts a process or a browser")


def pytest_collection_modifyitems(config, items):
    """The fast run leaves GitHub out. A test of every store still runs on files."""
    if config.getoption("fast"):
        items[:] = [item for item in items if "[github" not in item.name]
    gc.freeze()  # What is loaded by now lives for good, and looking through it slows every test.
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)


@pytest.fixture(scope="session", autouse=True)
def no_processes_when_fast(request):
    with pytest.MonkeyPatch.context() as patch:
        if request.config.getoption("fast"):
            patch.setattr(subprocess.Popen, "_execute_child", lambda *_: pytest.skip("starts a process"))
        yield


@pytest.fixture(scope="session")
def anyio_backend():
    return "asyncio"


@pytest.fixture
async def start(tmp_path):
    """Starts apps in this process. Those of one test share a data folder, as two instances would."""
    started = []

    def start(*, hosted=False, **environment):
        started.append(Product(tmp_path, hosted=hosted, **environment))
        return started[-1]

    yield start
    for product in started:
        await product.aclose()


@pytest.fixture
def product(start):
    return start()


@pytest.fixture
async def stage():
    async with staged() as stage:
        yield stage

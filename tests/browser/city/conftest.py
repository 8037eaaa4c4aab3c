"""One local city for each test module, and entities that leave it when their test ends."""

import pytest

from tests.browser.city.support import restaurant, running_shop, tool
from tests.browser.people import HOSTILE, Tutor
from tests.support.product import KEEPER, served


@pytest.fixture(scope="module")
def city(browser, tmp_path_factory):
    with served(tmp_path_factory.mktemp("city")) as url:
        yield url


@pytest.fixture
def call(city):
    """Calls a tool over MCP. The entities that a test added are removed after it."""
    call = Tutor(city).call
    yield call
    for entity in call("list_entities")["entities"]:
        if entity["transport"] != "demo":
            call("remove_entity", id=entity["id"], **KEEPER)


@pytest.fixture
def register(call):
    def register(shop, name, *tags, **fields):
        id = fields.pop("id", name.lower().replace(" ", "-"))
        call("register_entity", id=id, name=name, endpoint=f"{shop.url}/{id}", tags=tags, **fields, **KEEPER)
        return shop

    return register


@pytest.fixture
def shop():
    """A dessert shop whose every word is markup."""
    item = dict.fromkeys(("name", "description", "area", HOSTILE), HOSTILE)
    with running_shop([tool("list_desserts", HOSTILE)], [item]) as shop:
        yield shop


@pytest.fixture
def tables(register):
    with restaurant() as shop:
        yield register(shop, "Mesa Certa", "food")

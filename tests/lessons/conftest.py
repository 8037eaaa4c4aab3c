import pytest

from tests.lessons.classroom import Classroom
from tests.lessons.scripted_model import ScriptedModel
from tests.store.backends import *  # noqa: F403


@pytest.fixture
async def room(product):
    return await Classroom.open(product)


@pytest.fixture
def model():
    with ScriptedModel() as model:
        yield model

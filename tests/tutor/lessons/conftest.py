import pytest

from tests.tutor.lessons.classroom import Classroom
from tests.tutor.lessons.scripted_model import ScriptedModel


@pytest.fixture
async def room(product):
    return await Classroom.open(product)


@pytest.fixture
def model():
    with ScriptedModel() as model:
        yield model

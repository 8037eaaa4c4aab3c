import pytest

from tests.tutor.exercise.shop import build


@pytest.fixture
def shop(tmp_path, start):
    """Builds the skeleton and starts an app on it; `.root` is its folder."""

    def shop(files=None, *, hosted=False, **changes):
        root = build(tmp_path, files, **changes)
        product = start(hosted=hosted, TUTOR_PROJECT_ROOT=str(root))
        product.root = root
        return product

    return shop

import pytest

from lexicon.replies.courses import is_meal
from lexicon.words.normalize import keys


@pytest.mark.parametrize("text", ["Prato Principal", "Frango ao vinho", "Café da manhã", "Pizza", "Casa da Vó", ""])
def test_a_dish_or_an_unknown_thing_is_a_meal(text):
    assert is_meal(keys(text)) is not False


@pytest.mark.parametrize(
    "text", ["Bebidas", "Vinho da casa", "Entrada", "Sobremesas", "Pudim", "Soft drinks", "Miso soup"]
)
def test_a_drink_a_starter_or_a_dessert_is_not(text):
    assert is_meal(keys(text)) is False

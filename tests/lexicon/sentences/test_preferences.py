import pytest

from tests.lexicon.reading import read


@pytest.mark.parametrize(
    ("text", "allergens"),
    [
        ("Um sorvete, sou alérgico a amendoim", ["amendoim"]),
        ("jantar, minha filha tem alergia ao ovo e a frutos do mar", ["ovo", "frutos do mar"]),
        ("dinner, I'm allergic to eggs, kiwi and tree nuts", ["eggs", "kiwi", "tree nuts"]),
        ("a cake for a kid with a severe peanut allergy", ["peanut"]),
        ("lunch for two, nut and sesame allergies", ["sesame", "nut"]),
        ("ice cream, lactose-intolerant", ["lactose"]),
        ("pizza, sou celíaca", ["glúten"]),
        ("almoço, camarão me dá alergia", ["camarão"]),
        ("jantar pra 2, não posso comer soja", ["soja"]),
        ("dinner. Allergies: shellfish, milk", ["shellfish", "milk"]),
        ("sou alérgica a morango, quero um sorvete de leite", ["morango"]),
        ("allergic to peanuts and want sushi", ["peanuts"]),
        ("dinner, I'm not allergic to nuts", []),
        ("remédio pra alergia", []),
        ("I can't have dinner before eight", []),
    ],
)
def test_allergens_are_read_and_never_searched_for(text, allergens):
    request = read(text)
    assert list(request.preferences.allergens) == allergens
    assert request.parts
    assert not any(allergen in part.query for allergen in allergens for part in request.parts)


@pytest.mark.parametrize(
    ("text", "excluded"),
    [
        ("dinner, something other than Cantina do Beco", ["Cantina do Beco"]),
        ("jantar, menos o Bar do Zé e o Mirante", ["Bar do Zé", "Mirante"]),
        ("um restaurante que não seja japonês", ["japonês"]),
        ("um show, sem samba e nada de forró", ["samba", "forró"]),
        ("a film, but not horror", ["horror"]),
        ("dinner, but no Thai food", ["Thai"]),
        ("dinner, but not on Saturday", []),
        ("dinner, I don't care where", []),
        ("não dispenso um samba", []),
        ("jantar, não posso comer pimenta", ["pimenta"]),
        ("a non-smoking hotel", ["smoking"]),
        ("dinner for no more than $50", []),
    ],
)
def test_refused_things_and_names_are_kept_whole(text, excluded):
    request = read(text)
    assert list(request.preferences.excluded) == excluded
    assert request.slots.area is None


@pytest.mark.parametrize(
    ("text", "sort"),
    [
        ("jantar pra 2, o mais barato", "price"),
        ("a cheap hotel", "price"),
        ("the best rated dentist", "rating"),
        ("as pousadas mais bem avaliadas", "rating"),
        ("the earliest bus", "time"),
        ("um hotel, não precisa ser o mais barato", "best"),
    ],
)
def test_an_order_is_read_and_is_no_query(text, sort):
    request = read(text)
    assert (request.preferences.sort, request.parts[0].query in ("", "bus", "dentist", "pousadas")) == (sort, True)


@pytest.mark.parametrize(
    ("text", "is_nightly"),
    [
        ("a hotel under $200 a night", True),
        ("pousada com diária de até R$ 200", True),
        ("hotel, 3 diárias até R$ 200", False),
        ("a hotel for 2 nights under $200", False),
    ],
)
def test_a_budget_may_be_for_one_night(text, is_nightly):
    request = read(text)
    assert (request.slots.budget, request.preferences.budget_is_nightly) == (200, is_nightly)


@pytest.mark.parametrize(
    ("text", "allergens"),
    [
        ("quero sorvete mas amendoim me faz mal", ("amendoim",)),
        ("ice cream, peanuts will kill me", ("peanuts",)),
        ("um sorvete de amendoim não faz mal", ()),
    ],
)
def test_an_allergy_may_be_told_by_what_it_does(text, allergens):
    assert read(text).preferences.allergens == allergens


def test_a_long_list_of_allergens_is_read_to_its_end():
    foods = ["leite", "açúcar", "sal", "banana", "molho de tomate", "alho", "frango", "kiwi"]
    for joined in (", ".join(foods), f"{', '.join(foods[:-1])} e {foods[-1]}"):
        request = read(f"jantar, sou alérgico a {joined}, sábado")
        assert (list(request.preferences.allergens), request.parts[0].words) == (foods, ("jantar",))

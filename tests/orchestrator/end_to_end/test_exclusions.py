import pytest

from lexicon.replies.time_limit import time_limit
from tests.orchestrator.end_to_end.conftest import calls_to, names_of, says
from tests.support.stage import tool

SAFE = {"name": "Limão"}


@pytest.mark.parametrize(
    "row",
    [
        {"name": "Crocante", "allergens": ["amendoim"]},
        {"name": "Crunch", "ingredients": "milk, roasted peanuts"},
        {"name": "Paçoca"},
        {"name": "Crunch", "description": "May contain traces of peanut."},
        {"name": "Crunch", "containsPeanuts": True},
        {"name": "Crunch", "peanut_free": False},
        {"name": "Crunch", "nutrition": {"allergens": [{"code": "PEANUT"}]}},
        {"name": "Crocante", "descrição": "Sem glúten, amendoim torrado"},
        {"name": "Crocante", "descrição": "Banana no amendoim"},
        {"name": "Crocante", "alérgenos": ["amendoim"], "opções": [{"tamanho": "P", "preço": 9}]},
        {"name": "Crocante", "amendoim": "sim"},
        {"name": "Crunch", "allergens": {"peanut": "traces"}},
        {"name": "Crunch", "note": "Not peanut-free"},
        {"name": "Sorvete sem lactose de amendoim"},
        {"name": "Zero Amendoim"},
    ],
)
@pytest.mark.parametrize("sentence", ["Um sorvete, sou alérgico a amendoim", "ice cream, I have a peanut allergy"])
async def test_nothing_that_lists_an_allergen_is_shown(town, sentence, row):
    town.add("parlour", ["dessert"], says({"a": [row], "b": [SAFE]}))
    answer = await town.ask(sentence)
    assert (names_of(answer), answer["results"][0]["droppedFor"]["allergen"]["count"]) == (["Limão"], 1)


@pytest.mark.parametrize(
    ("sentence", "row"),
    [
        ("ice cream, allergic to peanuts", {"name": "Peanut-free crunch"}),
        ("ice cream, allergic to peanuts", {"name": "Crunch", "free_from": ["peanuts"], "contains_peanut": False}),
        ("ice cream, allergic to peanuts", {"name": "Crocante", "descrição": "Não contém leite nem amendoim."}),
        ("sorvete sem lactose", {"name": "Creme sem lactose", "alérgenos": ["leite"]}),
        ("sorvete, tenho alergia a leite", {"name": "Cocada", "descrição": "Com leite de coco"}),
    ],
)
async def test_an_item_that_declares_none_of_it_stays(town, sentence, row):
    town.add("parlour", ["dessert"], [row])
    assert names_of(await town.ask(sentence)) == [row["name"]]


async def test_an_item_is_not_blamed_for_its_neighbour(town):
    section = {"name": "Cremosos", "area": "Sé", "items": [{"name": "Paçoca", "price": 9}, {**SAFE, "price": 9}]}
    town.add("parlour", ["dessert"], says({"filters": {"avoid": ["amendoim"]}, "sections": [section]}))
    assert names_of(await town.ask("sorvete, sou alérgico a amendoim")) == ["Limão"]


async def test_an_item_that_there_was_no_time_to_search_is_not_shown(town, monkeypatch):
    monkeypatch.setattr("orchestrator.results.merge_replies.time_limit", lambda _: time_limit(-1))
    town.add("parlour", ["dessert"], [SAFE])
    [result] = (await town.ask("sorvete, sou alérgico a amendoim"))["results"]
    assert (result["items"], result["cut"]) == ([], True)


async def test_a_written_list_is_shown_as_items_and_its_text_never_shows_what_was_dropped(town):
    written = "1. Limão - R$ 9\n2. Pistache - R$ 14"
    town.add("parlour", ["dessert"], says(written))
    assert (await town.ask("sorvete"))["results"][0]["text"] == written
    assert (await town.text("sorvete")).count("Pistache") == 1
    [result] = (await town.ask("sorvete", exclude=["pistache"]))["results"]
    assert ([item["name"] for item in result["items"]], result["text"]) == (["Limão"], None)


async def test_free_of_lactose_is_not_free_of_milk(town):
    town.add("parlour", ["dessert"], [{"name": "Creme sem lactose", "alérgenos": ["leite"]}, SAFE])
    assert names_of(await town.ask("sorvete, tenho alergia a leite")) == ["Limão"]


async def test_an_item_that_says_nothing_is_not_called_safe(town):
    town.add("parlour", ["dessert"], [SAFE])
    [caution, *_] = (await town.ask("ice cream, allergic to kiwi"))["cautions"]
    assert "kiwi" in caution
    assert "does not make them safe" in caution
    assert caution in await town.text("ice cream, allergic to kiwi")


async def test_prose_that_lists_an_allergen_is_withheld(town):
    town.add("parlour", ["dessert"], says("Hoje: Crocante\nContém amendoim"))
    assert "Crocante" not in await town.text("sorvete, sou alérgica a amendoim")
    assert (await town.ask("sorvete, sou alérgica a amendoim"))["results"][0]["text"] is None


@pytest.mark.parametrize(
    "facts",
    [{"allergies": ["peanuts"]}, {"alergia": "ovo e amendoim"}, {"peanut_allergy": True}, {"note": "nut allergy"}],
)
async def test_an_allergy_may_come_as_a_fact(town, facts):
    town.add("parlour", ["dessert"], [{"name": "Paçoca"}, SAFE])
    assert names_of(await town.ask("um sorvete", facts=facts)) == ["Limão"]


async def test_a_second_try_keeps_the_allergy(town):
    avoid = {"type": "array", "items": {"enum": ["amendoim", "leite"]}}
    parlour = town.add("parlour", ["dessert"], [], tools=[tool("list_flavors", avoid=avoid, area={"type": "string"})])
    await town.ask("um sorvete, sou alérgico a amendoim", area="Sé")
    assert [sent for _, sent in calls_to(parlour)] == [{"avoid": ["amendoim"], "area": "Sé"}, {"avoid": ["amendoim"]}]


PLACES = [
    {"id": "a", "name": "Cantina do Beco", "cuisine": "italiana"},
    {"id": "b", "name": "Cantina Lua", "cuisine": "italiana"},
    {"id": "c", "name": "Sala 2", "cuisine": "japonesa"},
    {"id": "d", "name": "Sala 3", "description": "Sem música ao vivo"},
]


@pytest.mark.parametrize(
    ("sentence", "exclude", "left"),
    [
        ("dinner, something other than Cantina do Beco", [], "bcd"),
        ("dinner, but no Italian food", [], "cd"),
        ("jantar, não quero japonês", [], "abd"),
        ("jantar sem música", [], "abcd"),
        ("dinner", ["sala 2", " a "], "bd"),
        ("dinner", ["Casa Grande"], ""),
    ],
)
async def test_what_is_refused_is_left_out_and_its_namesakes_are_not(town, sentence, exclude, left):
    town.add("diner", ["food"], PLACES, name="Casa Grande")
    [result] = (await town.ask(sentence, exclude=exclude))["results"]
    assert "".join(sorted(item["id"] for item in result["items"])) == left

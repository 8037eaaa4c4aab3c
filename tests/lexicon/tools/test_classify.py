from pathlib import Path

import pytest

from lexicon.tools.classify import classify
from lexicon.tools.effect import Effect
from lexicon.tools.own_records import ServerTraits
from tests.lexicon.reading import tool_from_line


@pytest.mark.parametrize(
    "name",
    """search_shows searchShows SearchShows SEARCH_SHOWS search-shows cinema.list_movies hotels_search menu_get search
    listar_pratos buscarRestaurantes ver_cardápio get_cardapio show_menu consultar_precos search_books get_schedule
    list_open_restaurants get_set_menu list_plays find_rooms_and_suites search_or_list_tours get_store_hours
    recommend_wines list_things_to_do browse_catalog_v2 list_personal_plans listar_marcas ver_agenda get_addresses
    search_tickets list_cookies""".split(),  # noqa: SIM905
)
def test_a_catalogue_in_any_naming_style_is_a_storefront(name):
    assert classify(name).storefront


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("search_and_book", '"book"'),
        ("get_or_create_table", '"create"'),
        ("listThenDelete", '"delete"'),
        ("find_and_close", '"close"'),
        ("search_and_frobnicate", '"and frobnicate"'),
        ("buscar_e_reservar", '"reservar"'),
        ("clear_search", '"clear"'),
        ("wait_list", "catalogue verb"),
        ("next_show", "catalogue verb"),
        ("getaway", "catalogue verb"),
        ("ping", "catalogue verb"),
        ("", "catalogue verb"),
        ("listEmployees", "people"),
        ("listar_funcionários", "people"),
        ("get_userdata", "people"),
        ("get_my_tickets", "people"),
        ("list_orders", "dealings"),
        ("listar_consultas", "dealings"),
        ("listar_cartoes", "dealings"),
        ("ver_transações", "dealings"),
        ("get_search_history", "dealings"),
        ("getAPIKeys", "secrets"),
        ("obter_senha", "secrets"),
        ("list_" + "x" * 200, "longer"),
    ],
)
def test_any_other_name_is_not_called_and_the_reason_names_the_cause(name, cause):
    verdict = classify(name)
    assert not verdict.storefront
    assert cause in verdict.reason


@pytest.mark.parametrize(
    "schema",
    [
        {"required": ["city"]},
        {"allOf": [{"required": ["city"]}]},
        {"anyOf": [{"required": ["city"]}, {"required": ["zip"]}]},
        {"$ref": "#/$defs/Input", "$defs": {"Input": {"required": ["city"]}}},
    ],
)
def test_a_look_up_is_a_storefront_whatever_it_requires(schema):
    classification = classify("list_tours", "", schema)
    assert (classification.storefront, classification.required) == (True, ("city",))


@pytest.mark.parametrize("schema", [{"$ref": "#"}, {"minProperties": 1}, {"required": "city"}])
def test_a_tool_whose_schema_cannot_be_read_is_not_a_storefront(schema):
    assert not classify("list_tours", "", schema).storefront


@pytest.mark.parametrize(
    ("annotations", "storefront"),
    [
        ({"readOnlyHint": False}, False),
        ({"readOnlyHint": "false"}, False),
        ({"destructiveHint": True}, False),
        ({"readOnlyHint": True, "destructiveHint": True}, True),
        ({"title": "Tours"}, True),
    ],
)
def test_annotations_can_forbid_a_call(annotations, storefront):
    assert classify("list_tours", "", {}, annotations).storefront is storefront


def test_annotations_cannot_allow_a_call():
    assert not classify("delete_tours", "", {}, {"readOnlyHint": True}).storefront


@pytest.mark.parametrize(
    "name",
    """book_table reserveSeats buy_tickets create_reservation make_booking submit_order sign_up schedule_visit
    cinema.book reservar_mesa fazer_pedido criarAgendamento matricular_aluno alugar_carro add_to_order
    agendar_consulta marcarConsulta nova_consulta finalizar_compra adicionar_ao_carrinho add_to_cart""".split(),  # noqa: SIM905
)
def test_tools_that_book_order_or_enrol_are_actions(name):
    assert classify(name).effect is Effect.BOOKS


@pytest.mark.parametrize(
    "name",
    """cancel_booking get_order order_status list_reservations estimate_order update_reservation create_dish book_delete
    register_doctor cancelar_reserva ver_agenda search_books create_order_type send_money
    consulta_reserva cancelar_consulta view_cart finalizar_turno""".split(),  # noqa: SIM905
)
def test_other_tools_are_not(name):
    assert classify(name).effect is not Effect.BOOKS


def test_a_read_only_tool_books_nothing():
    assert classify("book_of_the_month", "", {}, {"readOnlyHint": True}).effect is Effect.UNKNOWN


def labelled_tools():
    label = None
    for line in Path(__file__).with_name("tools.txt").read_text().splitlines():
        if line.startswith("["):
            label = line.strip("[]")
        elif line[:1].isalpha():
            yield pytest.param(label, tool_from_line(line), id=line.partition("(")[0])


@pytest.mark.parametrize(("label", "tool"), list(labelled_tools()))
def test_a_tool_is_known_by_its_name_description_and_parameters_together(label, tool):
    found = classify(tool["name"], tool["description"], tool["inputSchema"])
    assert found.storefront == (label == "storefront"), found
    assert (found.effect is Effect.BOOKS) == (label == "books"), found
    assert (found.effect is Effect.CANCELS) == (label == "cancels"), found
    assert found.is_public_look_up == (label in ("storefront", "follow-up")), found


def test_a_server_that_keeps_somebodys_affairs_shows_only_what_it_sells():
    server = {"server": ServerTraits("Manage your accounts and cards")}
    assert not classify("list_upcoming", "Lists what is due", **server).storefront
    assert classify("list_branches", "Lists the branches", **server).storefront


@pytest.mark.parametrize("name", ["get_inventory", "ver_vitrine", "get_location"])
def test_what_a_business_tells_of_itself_is_public_unless_the_city_has_signed_in(name):
    search = (("search_things", "", ("query",)),)
    assert classify(name, server=ServerTraits(tools=search)).storefront
    assert not classify(name, server=ServerTraits(has_login=True, tools=search)).storefront


@pytest.mark.parametrize("secret", ["magic_word", "palavraMagica", "cardNumber", "cvv", "api_key"])
def test_a_tool_that_requires_a_secret_or_a_card_says_so(secret):
    assert classify("book_table", "", {"required": ["date", secret]}).wants_secret
    assert not classify("book_table", "", {"required": ["date"], "properties": {secret: {}}}).wants_secret

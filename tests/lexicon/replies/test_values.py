import datetime as dt

import pytest

from lexicon.replies.fields import fields_for
from lexicon.replies.values import read_date, read_money, read_time
from lexicon.vocabulary.vocabulary import load_vocabulary
from lexicon.words.normalize import content_words, name_parts, singular
from tests.lexicon.reading import TODAY


@pytest.mark.parametrize(
    ("text", "money"),
    [
        ("R$ 1.200,50", (1200.5, "BRL")),
        ("R$\u00a045,90", (45.9, "BRL")),
        ("$1,200.50", (1200.5, None)),
        ("1 200", (1200, None)),
        ("R$ 1 200,50", (1200.5, "BRL")),
        ("1 200,50 €", (1200.5, "EUR")),
        ("12\u202f345\u202f678,90\u00a0€", (12345678.9, "EUR")),
        ("CHF 1'200.50", (1200.5, "CHF")),
        ("1.234.567", (1234567, None)),
        (" 9.5 ", (9.5, None)),
        ("0.500", (0.5, None)),
        ("45 €", (45, "EUR")),
        ("USD 12", (12, "USD")),
        ("a partir de R$ 30", (30, "BRL")),
        ("R$ 50 - R$ 80", (50, "BRL")),
        ("50 a 80 reais", (50, "BRL")),
        ("2 por R$ 30", (30, "BRL")),
        ("60 por pessoa", (60, None)),
        ("Grátis", (0, None)),
        ("sob consulta", None),
        ("$$$", None),
        ("45 min", None),
        ("-5", None),
        ("nan", None),
        ("9" * 400, None),
        ("", None),
    ],
)
def test_money_is_read_as_people_write_it(text, money):
    assert read_money(text) == money


@pytest.mark.parametrize(
    "text",
    [
        "2026-11-07",
        "2026-11-07T23:30:00-03:00",
        "2026/11/07",
        "07/11/2026",
        "07-11-2026",
        "7.11.26",
        "07/11/2026 20:00",
        "7 de novembro de 2026",
        "Sat, 07 Nov 2026 20:00:00 GMT",
        "November 7, 2026",
        "sábado",
    ],
)
def test_a_date_is_read_in_any_usual_form(text):
    assert read_date(text, TODAY) == dt.date(2026, 11, 7)


@pytest.mark.parametrize("text", ["2026-02-30", "32/13/2026", "em breve", "20:00", "7", ""])
def test_what_is_no_date_is_unknown(text):
    assert read_date(text, TODAY) is None


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("20h30", dt.time(20, 30)),
        ("8pm", dt.time(20)),
        ("6:00", dt.time(6)),
        ("6h", dt.time(6)),
        ("6:00 - 7:00", dt.time(6)),
        ("6h às 22h", dt.time(6)),
        ("19:45:00", dt.time(19, 45)),
        ("2026-11-07T06:30:00Z", dt.time(6, 30)),
        ("2026-11-07 08:30 PM", dt.time(20, 30)),
        ("07/11/2026 às 21h", dt.time(21)),
        ("2026-11-07", None),
        ("25:00", None),
        ("à noite", None),
    ],
)
def test_a_time_is_read_as_written_without_guessing_the_half_of_the_day(text, time):
    assert read_time(text) == time


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("maxPriceBRL2", ["max", "price", "brl", "2"]),
        ("HTTPServer", ["http", "server"]),
        ("listURLs", ["list", "urls"]),
        ("preço_máx-total", ["preco", "max", "total"]),
    ],
)
def test_a_name_is_split_in_any_style(name, parts):
    assert name_parts(name) == parts


@pytest.mark.parametrize(
    "pair",
    [
        "sessao sessoes", "pao paes", "hotel hoteis", "hospital hospitais", "bar bares", "viagem viagens",
        "japones japoneses", "lanche lanches", "item itens", "city cities", "movie movies", "class classes",
        "beach beaches", "store stores", "bus buses",
    ],
)  # fmt: skip
def test_singular_and_plural_share_a_key(pair):
    one, many = pair.split()
    assert singular(one) == singular(many)


def test_content_words_leave_out_the_little_ones():
    assert content_words("Aulas de Musculação for the beginners, 2") == ["aula", "musculacao", "beginner"]


@pytest.mark.parametrize(
    "text",
    [
        "terça a quinta",
        "segunda e quarta",
        "ter, qui",
        "Mon-Fri",
        "7 a 9 de novembro",
        "Nov 7-9",
        "07/11 a 09/11",
        "fds",
    ],
)
def test_several_days_are_not_one_date(text):
    assert read_date(text, TODAY) is None


@pytest.mark.parametrize("text", ["Sat, Nov 7", "Nov 7 - 8pm", "7 de novembro - 20h"])
def test_a_weekday_or_an_hour_beside_a_date_is_no_second_day(text):
    assert read_date(text, TODAY) == dt.date(2026, 11, 7)


@pytest.mark.parametrize(
    ("key", "headings"),
    [
        ("ean", ["id"]),
        ("vlr_unitario", ["price"]),
        ("qtd_estoque", ["available"]),
        ("roomsAvailable", ["available"]),
        ("especialidade", ["name"]),
        ("room_type", ["name"]),
        ("check_in_time", []),
    ],
)
def test_a_replys_key_is_read_as_its_trade_writes_it(key, headings):
    assert list(fields_for(load_vocabulary()).layout({key: 1}).fields) == headings

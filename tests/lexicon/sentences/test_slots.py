import datetime as dt
from itertools import permutations, product

import pytest

from lexicon.sentences.request import Slots
from tests.lexicon.reading import read


def test_a_full_sentence_fills_every_slot():
    slots = read("jantar pra 6 no Centro sábado às 8, até R$ 900 no total, depois um show").slots
    assert slots == Slots(6, 900, "total", "BRL", dt.date(2026, 11, 7), dt.time(20), "Centro")
    assert slots.max_price_per_person == 150


WORDINGS = {
    "people": ["pra 4", "para seis", "eu e minha mãe"],
    "budget": ["até 100", "de graça"],
    "date": ["dia 20", "dia 20/11", "próxima terça", "amanhã"],
    "time": ["20h", "19h30", "ao meio-dia"],
    "area": ["em São Paulo", "no Jardim das Flores"],
}


@pytest.mark.parametrize(("first", "second"), list(permutations(WORDINGS, 2)))
def test_two_slots_side_by_side_read_as_each_does_alone(first, second):
    for one, gap, other in product(WORDINGS[first], (" ", ", "), WORDINGS[second]):
        both = read(f"jantar {one}{gap}{other}").slots
        alone = getattr(read(f"jantar {one}").slots, first), getattr(read(f"jantar {other}").slots, second)
        assert None not in alone
        assert (getattr(both, first), getattr(both, second)) == alone, (one, gap, other)


@pytest.mark.parametrize("subject", ["pastel de Belém", "ceia de Natal", "dupla sertaneja", "bate e volta"])
def test_the_words_inside_a_subject_leave_the_slots_alone(subject):
    assert read(f"{subject} amanhã").slots == read("sushi amanhã").slots


def test_one_number_fills_one_slot():
    slots = read("hotel 3 estrelas dia 9 às 7 da noite pra 5, 2 quartos, até 80").slots
    assert (slots.date.day, slots.time.hour, slots.people, slots.budget) == (9, 19, 5, 80)


@pytest.mark.parametrize(
    ("text", "people"),
    [
        ("somos 5", 5),
        ("dinner for free, me and my mom", 2),
        ("dinner up to $300 total, for 2 adults", 2),
        ("jantar amanhã, Ana, eu e minha mãe", 3),
        ("jantar pra 4 dia 15/11", 4),
        ("mesa pra dois dia 15 de novembro", 2),
        ("hotel pra 3 dias 15/11", None),
        ("jantar na Vila Madalena, eu e minha esposa", 2),
        ("almoço na zona sul, 2 adultos e 2 crianças", 4),
        ("dinner in San Jose, me and my mom", 2),
        ("vamos em cinco no rodízio", 5),
        ("Jantar para até 8", 8),
        ("mesa p/ 4 ou 5", 5),
        ("de 10 a 12 pessoas", 12),
        ("buffet pra cento e vinte convidados", 120),
        ("pousada pra casal", 2),
        ("3 casais", 6),
        ("casal com 2 filhos", 4),
        ("eu e mais três", 4),
        ("eu + 2", 3),
        ("eu, meu marido e nossos 2 filhos", 4),
        ("vamos eu, o Pedro e a Júlia", 3),
        ("pra mim e pra minha esposa", 2),
        ("levar meus pais pra almoçar", 3),
        ("almoço com a família, 8 adultos e 3 crianças", 11),
        ("jantar pra 6, 2 crianças", 6),
        ("meia dúzia de amigos", 6),
        ("2 inteiras e 1 meia", 3),
        ("jantar sozinha", 1),
        ("me and my mom", 2),
        ("my three kids and I want pizza", 4),
        ("dinner with 3 friends", 4),
        ("a table for sue, ann and bobbie", 3),
        ("party of twelve", 12),
        ("the two of us", 2),
        ("2 tickets", 2),
        ("three one way bus tickets", 3),
        ("a cab for one please", 1),
        ("a 2 bedroom house for 4", 4),
        ("2 rooms", None),
        ("a hotel for 3 nights", None),
        ("looking for 5 star hotels", None),
        ("pedido pra 2 pizzas", None),
        ("ingresso pra um show", None),
        ("Can you look for one for me?", None),
        ("I'm in Fresno and I need a cab", None),
        ("a table for my friends and I", None),
        ("levar meu filho no dentista", None),
        ("natação pra criança de 5 anos", None),
        ("4 pessoas e 1 criança", 5),
        ("book 5 for dinner", 5),
        ("pra mim, minha esposa e meus sogros", 4),
        ("at 7 for dinner", None),
        ("a bistro which seats six", 6),
        ("pizza pra galera, uns 15", 15),
        ("nós 6 queremos pizza", 6),
        ("a party of one that has wifi", 1),
        ("a table for dolores, pat and me", 3),
        ("pilates experimental, eu e minha tia", 2),
        ("a museum, free and child-friendly", None),
        ("bar com os parça", None),
        ("transfer $300 to my mom and dad", None),
        ("one of my friends likes sushi", None),
    ],
)
def test_the_party_is_counted(text, people):
    assert read(text).slots.people == people


@pytest.mark.parametrize(
    ("text", "budget", "per"),
    [
        ("80 conto", 80, None),
        ("até 1,5 mil", 1500, None),
        ("orçamento de 2k", 2000, None),
        ("Hotel até R$ 1.200.", 1200, None),
        ("hotel under 1,200.50 dollars", 1200.5, None),
        ("cento e cinquenta reais por pessoa", 150, "person"),
        ("vinte reais e cinquenta centavos", 20.5, None),
        ("cada um gasta até 80", 80, "person"),
        ("somos 8, 30 cada", 30, "person"),
        ("under $40 a head", 40, "person"),
        ("dois mil no total", 2000, "total"),
        ("entre 100 e 150 por pessoa", 150, "person"),
        ("between $20 and $40", 40, None),
        ("$20-40 lunch", 40, None),
        ("R$ 50 - 2 pessoas", 50, None),
        ("hotel até R$ 1 200", 1200, None),
        ("hotel até 1\u00a0200 reais", 1200, None),
        ("jantar pra 4 200 reais", 200, None),
        ("não quero gastar mais de 200", 200, None),
        ("no more than 50 bucks", 50, None),
        ("museu de graça", 0, None),
        ("free museums", 0, None),
        ("sacar 300 reais e almoçar até 40", 40, None),
        ("Restaurante a partir de R$ 100", None, None),
        ("a dinner over $100", None, None),
        ("quero investir 10 mil reais", None, None),
        ("empréstimo de até 5 mil", None, None),
        ("Send $50 to Maria", None, None),
        ("Jantar até 22h", None, None),
        ("Jantar para até 14 pessoas", None, None),
        ("a menos de 10 km", None, None),
        ("hotel with free wifi", None, None),
        ("I'm free on Friday", None, None),
        ("gluten free pizza", None, None),
        ("verba de 2 mil e quinhentos", 2500, None),
        ("almoço, 150 pra nós dois", 150, None),
        ("cinquentinha cada", 50, "person"),
        ("comer sem estourar 120", 120, None),
        ("a museum without an entrance fee", 0, None),
        ("When am I free?", None, None),
        ("send $90 to Diego for the pizza", None, None),
    ],
)
def test_the_budget_is_a_ceiling_on_spending(text, budget, per):
    slots = read(text).slots
    assert (slots.budget, slots.budget_per) == (budget, per)


@pytest.mark.parametrize(
    ("text", "currency"), [("até US$ 50", "USD"), ("50 euros", "EUR"), ("80 conto", "BRL"), ("under $50", "MXN")]
)
def test_a_bare_amount_is_in_the_citys_currency(text, currency):
    assert read(text, currency="MXN").slots.currency == currency


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("hj à noite", "2026-11-04"),
        ("depois de amanhã", "2026-11-06"),
        ("the day after tomorrow", "2026-11-06"),
        ("na sexta-feira", "2026-11-06"),
        ("on Wednesday", "2026-11-04"),
        ("quarta que vem", "2026-11-11"),
        ("Friday next week", "2026-11-13"),
        ("daqui a 2 semanas", "2026-11-18"),
        ("in a month", "2026-12-04"),
        ("dia 20", "2026-11-20"),
        ("dia 2", "2026-12-02"),
        ("on the 31st", "2026-12-31"),
        ("the 9th of next month", "2026-12-09"),
        ("sábado, dia 14", "2026-11-14"),
        ("07/11", "2026-11-07"),
        ("12/25", "2026-12-25"),
        ("3/5/27", "2027-05-03"),
        ("2026-12-01", "2026-12-01"),
        ("29/02", "2028-02-29"),
        ("primeiro de maio", "2027-05-01"),
        ("vinte e cinco de dez", "2026-12-25"),
        ("Mar. the twenty-first, 2030", "2030-03-21"),
        ("no réveillon", "2026-12-31"),
        ("hoje não, amanhã", "2026-11-05"),
        ("passagem ida e volta dia 20", "2026-11-20"),
        ("a flight returning on March 14th", None),
        ("31/02", None),
        ("segunda via do boleto", None),
        ("I want the 2nd one", None),
        ("hotel em Natal", None),
        ("4 out of 6", None),
        ("almoço no dia das mães", "2027-05-09"),
        ("on Thanksgiving", "2026-11-26"),
    ],
)
def test_a_date_is_the_next_one_to_come(text, date):
    slots = read(text).slots
    assert (slots.date and slots.date.isoformat(), slots.last_date) == (date, None)


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("no fds", "2026-11-07", "2026-11-08"),
        ("this week", "2026-11-04", "2026-11-08"),
        ("semana que vem", "2026-11-09", "2026-11-15"),
        ("em fevereiro", "2027-02-01", "2027-02-28"),
    ],
)
def test_a_stretch_of_days_has_a_first_and_a_last(text, first, last):
    slots = read(text).slots
    assert (slots.date.isoformat(), slots.last_date.isoformat()) == (first, last)


def test_on_a_sunday_this_weekend_is_today_and_the_next_is_ahead():
    sunday = dt.date(2026, 11, 8)
    assert read("this weekend", today=sunday).slots.date == sunday
    assert read("next weekend", today=sunday).slots.date == dt.date(2026, 11, 14)


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("20h30", "20:30"),
        ("umas 20h", "20:00"),
        ("8.30 p.m.", "20:30"),
        ("seven thirty pm", "19:30"),
        ("quarter to 8 in the evening", "19:45"),
        ("dez pras sete da manhã", "06:50"),
        ("meio-dia e meia", "12:30"),
        ("12 am", "00:00"),
        ("1 da madrugada", "01:00"),
        ("almoço à uma", "13:00"),
        ("mesa às oito e meia", "20:30"),
        ("breakfast at 8", "08:00"),
        ("dentista às 8", "08:00"),
        ("dentista às 3", "15:00"),
        ("uber amanhã 6h", "06:00"),
        ("a table at 04:45", "04:45"),
        ("between 7 and 10 pm", "19:00"),
        ("das 19h às 22h", "19:00"),
        ("farmácia aberta até meia-noite", "00:00"),
        ("Jantar até 22h", None),
        ("2h de massagem", None),
        ("lanchonete 24 horas", None),
        ("table for 2 in the evening", None),
        ("programa a dois", None),
        ("traz as 2 pizzas", None),
        ("airbnb do dia 10 ao 15", None),
        ("almoço ao meio-dia", "12:00"),
    ],
)
def test_a_time_of_day_is_read_in_its_context(text, time):
    found = read(text).slots.time
    assert (found and f"{found:%H:%M}") == time


@pytest.mark.parametrize(
    ("text", "area"),
    [
        ("Jantar perto de Marina para 4 pessoas", "Marina"),
        ("boteco na vila madalena hoje", "vila madalena"),
        ("pizzaria em são caetano", "são caetano"),
        ("bar no Alto da Glória", "Alto da Glória"),
        ("sushi no bairro taquaral", "taquaral"),
        ("hotel no Rio de Janeiro", "Rio de Janeiro"),
        ("a salon in Mill Valley on Friday", "Mill Valley"),
        ("a table in St. Louis MO", "St. Louis"),
        ("a dentist in walnut creek please", "walnut creek"),
        ("a restaurant downtown", "downtown"),
        ("I'm going to Chicago and need a hotel", "Chicago"),
        ("a bus from Seattle to Portland", None),
        ("feijão no mercado", None),
        ("comida no capricho", None),
        ("jogo do Flamengo", None),
        ("almoço longe do centro", None),
        ("I'm interested in renting a car", None),
        ("a movie in the area", None),
        ("a bistro not far from Elm Grove", "Elm Grove"),
        ("a room in Palm Court Hotel in San Diego", "San Diego"),
        ("voo e hotel pra Recife", "Recife"),
        ("a taxi to the hotel from Oakland", None),
    ],
)
def test_the_area_is_given_as_it_was_spelled(text, area):
    assert read(text).slots.area == area


@pytest.mark.parametrize(
    ("text", "origin", "destination", "area"),
    [
        ("ônibus para Santos amanhã", None, "Santos", None),
        ("bus from São Paulo to Rio", "São Paulo", "Rio", None),
        ("onibus de santos pra campinas", "santos", "campinas", None),
        ("a taxi to the Plaza Hotel from Oakland", "Oakland", "Plaza Hotel", None),
        ("ônibus da Cometa para Marília", None, "Marília", None),
        ("bus tickets for Maria to Boston", None, "Boston", None),
        ("alugar carro perto de Santos", None, None, "Santos"),
        ("voo e hotel pra Recife", None, "Recife", "Recife"),
        ("flores para Marília", None, None, None),
    ],
)
def test_a_journey_has_ends_instead_of_an_area(text, origin, destination, area):
    slots = read(text).slots
    assert (slots.origin, slots.destination, slots.area) == (origin, destination, area)


@pytest.mark.parametrize(
    ("text", "people", "time"),
    [
        ("jantar pra 5, não, pra 6", 6, None),
        ("table for 4, actually 2", 2, None),
        ("jantar às 7, aliás, às 8", None, dt.time(20)),
        ("dinner for 4, actually at 8", 4, dt.time(20)),
        ("jantar pra 5, não pra 6", 5, None),
    ],
)
def test_a_corrected_number_replaces_the_first(text, people, time):
    slots = read(text).slots
    assert (slots.people, slots.time) == (people, time)


@pytest.mark.parametrize(
    ("text", "today", "days"),
    [
        ("hotel na páscoa", "2026-11-04", "2027-03-28"),
        ("brunch on Easter", "2049-01-01", "2049-04-18"),
        ("peixe na sexta-feira santa", "2026-04-03", "2026-04-03"),
        ("festa no carnaval", "2026-11-04", "2027-02-06 2027-02-09"),
        ("festa no carnaval", "2027-02-08", "2027-02-08 2027-02-09"),
        ("ovo de páscoa", "2026-11-04", ""),
    ],
)
def test_the_feasts_that_follow_easter_are_dates(text, today, days):
    slots = read(text, today=dt.date.fromisoformat(today)).slots
    assert [str(day) for day in (slots.date, slots.last_date) if day] == days.split()


@pytest.mark.parametrize(
    ("text", "people"),
    [("hotel for 2 adults 1 child", 3), ("hotel, 2 adultos, 2 crianças", 4), ("hotel for 4 people, 2 kids", 4)],
)
def test_children_are_added_to_adults_and_not_to_a_total(text, people):
    assert read(text).slots.people == people

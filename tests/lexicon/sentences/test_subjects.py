from itertools import permutations

import pytest

from tests.lexicon.reading import read, tags_of


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("tô morrendo de fome", "food"),
        ("RODIZIO DE PIZZAS", "food"),
        ("I'm in the mood for some Thai", "food"),
        ("quero comer um bolo", "dessert"),
        ("reserve an ice cream parlor", "dessert"),
        ("acabou o papel higiênico", "grocery"),
        ("buy milk and eggs", "grocery"),
        ("comprar sorvete no mercado", "grocery"),
        ("tem algum pagodinho rolando?", "music"),
        ("Any good shows?", "music"),
        ("I feel like watching something scary", "movie"),
        ("I want to see a play", "event"),
        ("festival de jazz", "event|music"),
        ("o que fazer com as crianças", "activity"),
        ("hotelzinho barato", "lodging"),
        ("preciso de casa na praia", "lodging"),
        ("precisamos de carro alugado", "transport"),
        ("a bed and breakfast", "lodging"),
        ("I need 3 one way tickets", "transport"),
        ("I need my eyes checked", "health"),
        ("pé e mão", "beauty"),
        ("aula experimental de jiu-jitsu", "fitness"),
        ("manda 50 conto pra minha irmã", "finance"),
        ("Show me a restaurant", "food"),
        ("Show restaurants in Boston", "food"),
        ("um xurrasco", "food"),
        ("farmassia aberta", "health"),
        ("otel barato", "lodging"),
        ("🍦 pra 2", "dessert"),
        ("um mouse no caminho", "?"),
        ("tô sem arroz em casa", "grocery"),
        ("cienma amanhã", "movie"),
        ("quero jantra", "food"),
        ("tudo menos pizza", "food"),
        ("conserto de casaco", "services"),
        ("my heating is broken", "?"),
        ("os 10 pontos turísticos de Olinda", "activity"),
        ("bread from a bakery", "grocery"),
        ("reserve a seat at a bakery", "food"),
        ("I'm going on a trip, find me a house", "lodging"),
    ],
)
def test_a_subject_is_known_by_what_people_call_it(text, tags):
    assert tags_of(text) == tags


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("hotel com academia e piscina perto do aeroporto", "lodging"),
        ("hotel with a gym and bar", "lodging"),
        ("táxi pro show", "transport"),
        ("perto do hospital, um restaurante", "food"),
        ("I'm at the concert, find me a cab", "transport"),
        ("um relojoeiro perto do banco", "?"),
        ("a beach hotel", "lodging"),
        ("pizza e refri", "food"),
        ("sorvete de coco e morango", "dessert"),
        ("pizza, pago no pix", "food"),
        ("Is Casino Royale playing at the cinema?", "movie"),
        ("a dentist in Menlo Park", "health"),
        ("bar com playlist boa", "food"),
        ("I'm hungry. Find me a restaurant, maybe sushi.", "food"),
        ("a ride to the Golden Wok restaurant", "transport"),
        ("a late show at the cinema", "movie"),
        ("watch Dinner with Friends at the cinema", "movie"),
        ("I'm flying to Lisbon and need a hotel", "lodging"),
        ("já comprei o ingresso do show, só falta o jantar", "food"),
        ("doce pra depois do almoço", "dessert"),
        ("send $90 to Diego for the pizza", "finance"),
    ],
)
def test_what_only_describes_the_subject_is_not_asked_for(text, tags):
    assert tags_of(text) == tags


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("jantar, cinema e sorvete", "food, movie, dessert"),
        ("dinner, a show, then drinks", "food, music, food"),
        ("cinema ou teatro", "movie|event"),
        ("jantar antes do cinema", "food, movie"),
        ("a movie after dinner", "food, movie"),
        ("jantar e algo de sobremesa", "food, dessert"),
        ("pizza, de sobremesa sorvete", "food, dessert"),
        ("jantar e sorvete de sobremesa", "food, dessert"),
        ("jantar depois das 19h no Centro", "food"),
        ("jantar e depois das 22h um show", "food, music"),
        ("um lanche depois dos filmes", "movie, food"),
        ("antes do show, um lanche", "food, music"),
        ("depois do show, um lanche", "music, food"),
        ("jantar, mas antes um cinema", "movie, food"),
        ("um japonês e depois cinema", "food, movie"),
        ("Um restaurante perto de um evento", "food, event"),
        ("restaurante perto do show", "food, music"),
        ("a hotel near a concert", "lodging, music"),
        ("hotel e carro", "lodging, transport"),
        ("jantar e depois bocha", "food, ?"),
        ("preciso de um relojoeiro e depois jantar", "?, food"),
        ("saio do escritório e depois quero jantar", "food"),
        ("I want an event. A concert would be good.", "event|music"),
        ("I have a budget of 200 for dinner and a concert", "food, music"),
    ],
)
def test_parts_come_in_the_order_they_would_happen(text, tags):
    assert tags_of(text) == tags


def test_a_word_that_alone_would_name_another_tag_is_not_searched_for():
    assert read("show me a comedy show").parts[0].words == ("comedy",)


def test_each_part_has_its_own_words():
    dinner, film = read("jantar japonês romântico pra 2 em Moema e depois um filme de terror").parts
    assert (dinner.words, dinner.query) == (("jantar", "japones", "romantico"), "japonês")
    assert (film.words, film.query) == (("filme", "terror"), "terror")


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("Preciso comprar feijão no mercado", "feijão"),
        ("sorvete de morango", "morango"),
        ("sorvete de cupuaçu", "cupuaçu"),
        ("a Burmese restaurant in Daly City", "Burmese"),
        ("show do Djavan", "Djavan"),
        ("Is Casino Royale playing at the cinema?", "Casino Royale"),
        ("um pudinzinho", "pudim"),
        ("pizzaaaa", "pizza"),
        ("jantar pra 6 no sábado", ""),
        ("I refuse to cook, find me a restaurant", ""),
        ("jantar com show de tango", ""),
    ],
)
def test_the_query_is_the_one_term_that_narrows_the_search(text, query):
    assert read(text).parts[0].query == query


@pytest.mark.parametrize(
    ("text", "tags", "refused", "refused_tags"),
    [
        ("Não quero show, só jantar", "food", ("show",), ("music",)),
        ("I don't want a hotel, just a flight", "transport", ("hotel",), ("lodging",)),
        ("pizza não, hambúrguer", "food", ("pizza",), ()),
        ("nem bar nem balada, quero um parque", "activity", ("bar", "balada"), ()),
        ("tem sorvete sem lactose?", "dessert", ("lactose",), ()),
        ("gluten-free pizza", "food", ("gluten",), ()),
        ("no seafood or sushi, dinner please", "food", ("seafood", "sushi"), ()),
        ("anything but sushi", "food", ("sushi",), ()),
        ("não quero comer sushi", "", ("sushi",), ()),
        ("em vez de restaurante, um piquenique", "activity", ("restaurante",), ("food",)),
        ("dinner, but no Thai food", "food", ("thai",), ()),
        ("cinema, nada de filme de terror", "movie", ("terror",), ()),
        ("jantar no hotel", "food", (), ()),
        ("I don't know where to eat", "food", (), ()),
        ("a not too expensive restaurant", "food", (), ()),
    ],
)
def test_a_negation_reaches_only_what_it_names(text, tags, refused, refused_tags):
    request = read(text)
    assert (tags_of(text), request.refused, request.refused_tags) == (tags, refused, refused_tags)


@pytest.mark.parametrize(
    "text",
    [
        "Acorde-me com o despertador",
        "me lembra de comprar pão às 7",
        "toca samba e pagode",
        "traduz bom dia pro japonês",
        "add Pizza Party to my playlist",
        "Play Hotel California",
        "I'd give Hotel Paradise two stars",
        "Is it cold at the beach?",
        "We're having a barbecue. What's the forecast?",
        "Set an alarm for 7",
        "bom dia, tudo bem?",
        "",
    ],
)
def test_what_no_city_serves_has_no_tag_and_no_party(text):
    request = read(text)
    assert (request.tags, request.slots.people) == ((), None)


@pytest.mark.parametrize(
    ("text", "tags"),
    [("Set an alarm and find me a taxi", "transport"), ("vai chover, cinema hoje?", "movie")],
)
def test_a_request_survives_beside_something_unserved(text, tags):
    assert tags_of(text) == tags


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("quero fazer algo com 4 amigos", "food, activity"),
        ("something under $200", "food, activity"),
        ("pra 4, até 300 reais", "food, activity"),
        ("comemorar meu aniversário com 10 amigos", "food, activity"),
        ("something to do", "activity"),
        ("anything", ""),
        ("bocha pra 4", "?"),
    ],
)
def test_something_with_a_party_or_a_budget_is_an_outing(text, tags):
    assert tags_of(text) == tags


def test_a_subject_that_no_tag_names_keeps_its_words():
    [part] = read("preciso de um relojoeiro amanhã").parts
    assert (part.tags, part.words, part.query) == ((), ("relojoeiro",), "relojoeiro")


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("quero um hotel", "pt"),
        ("I need a hotel", "en"),
        ("sorvete", "pt"),
        ("dinner", "en"),
        ("happy hour hoje", "pt"),
    ],
)
def test_the_language_is_that_of_the_sentence(text, language):
    assert read(text).language == read(text, currency="USD").language == language


def test_a_word_of_both_languages_follows_the_citys_currency():
    assert (read("hotel").language, read("hotel", currency="USD").language) == ("pt", "en")


@pytest.mark.parametrize(
    ("text", "word"),
    [("comprar leite e arroz no mercado", "arroz"), ("pizza ou sushi", "sushi"), ("fly to New York City", "york")],
)
def test_neither_a_list_nor_a_journeys_end_is_searched_for_but_their_words_still_rank(text, word):
    [part] = read(text).parts
    assert part.query == ""
    assert word in part.words


SUBJECTS = ["jantar", "sorvete", "show", "cinema", "teatro", "hotel", "táxi", "dinner", "movie", "haircut"]


@pytest.mark.parametrize("joiner", ["e", "e depois", "+", "and", "then", "followed by"])
def test_any_two_subjects_that_are_joined_are_two_parts(joiner):
    for first, second in permutations(SUBJECTS, 2):
        if tags_of(first) != tags_of(second):
            assert tags_of(f"{first} {joiner} {second}") == f"{tags_of(first)}, {tags_of(second)}", (first, second)


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("um restaurante que é show", "food"),
        ("show near Central Park", "music"),
        ("a show up to 80 dollars", "music"),
        ("dinner, we'll show up around 8", "food"),
    ],
)
def test_a_show_is_told_from_the_verb_and_from_praise(text, tags):
    assert tags_of(text) == tags


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("emergency plumbers", "services"),
        ("emergency locksmith near me", "services"),
        ("emergency chimney sweep", "?"),
        ("soldador de emergência", "?"),
        ("running shoes", "shopping"),
        ("a yoga mat", "shopping"),
        ("tênis de corrida", "shopping"),
        ("Algo grátis pra fazer", "activity"),
        ("something free for 3 people", "activity"),
        ("show tomorrow, then bowling", "music, activity"),
        ("show on Friday and dinner", "music, food"),
        ("show restaurants near me", "food"),
    ],
)
def test_a_word_that_only_describes_the_thing_does_not_decide_its_tag(text, tags):
    assert tags_of(text) == tags


@pytest.mark.parametrize(
    ("text", "things"),
    [
        ("comprar picanha e cerveja no mercado", [("picanha", "cerveja")]),
        ("buy milk, eggs and toilet paper", [("milk", "eggs", "toilet paper")]),
        ("mercado: arroz, molho de tomate e 2 kg de cupuaçu", [("arroz", "molho de tomate", "cupuaçu")]),
        ("comprar carvão, picanha e cerveja", [("carvão", "picanha", "cerveja")]),
        ("I need socks and a backpack", [("socks", "backpack")]),
        ("comprar leite no mercado e depois uma pizza", [(), ()]),
        ("a supermarket with parking and delivery", [()]),
        ("pizza e cerveja", [()]),
    ],
)
def test_a_shopping_list_names_each_of_its_things(text, things):
    assert [part.things for part in read(text).parts] == things


@pytest.mark.parametrize(
    ("text", "cancels", "tags"),
    [
        ("cancel my hotel booking", True, ""),
        ("I booked a table for tonight, but I need to cancel it", True, ""),
        ("quero desmarcar a consulta com o dentista", True, ""),
        ("cancel my flight and find me a train to Bath", True, "transport"),
        ("a hotel with free cancellation", False, "lodging"),
        ("a hotel that I can cancel", False, "lodging"),
        ("my flight was cancelled, I need a hotel", False, "transport, lodging"),
    ],
)
def test_cancelling_a_booking_asks_for_no_more_of_it(text, cancels, tags):
    assert (read(text).cancels, tags_of(text)) == (cancels, tags)

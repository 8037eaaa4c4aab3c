import pytest

from lexicon.errors import LexiconError
from lexicon.vocabulary.vocabulary import load_vocabulary
from lexicon.words.normalize import singular
from lexicon.words.wordlists import read_lists, spellings
from tests.lexicon.reading import read, tags_of

BUNDLED = load_vocabulary()
PETS = {
    "version": 1,
    "tags": {
        "pets": {
            "label": {"en": "pet care", "pt": "bichos"},
            "general": ["pet shop"],
            "specific": ["banho e tosa", "vacina"],
            "hints": ["coleira"],
            "includes": ["health"],
        },
        "food": ["x-calota"],
    },
    "synonyms": [["banho e tosa", "grooming"]],
    "areas": ["Vila Neon"],
    "parameters": {"people": ["cabecas"]},
    "fields": {"price": ["facada"]},
}


@pytest.mark.parametrize("tag", BUNDLED.tags)
def test_every_sure_word_of_a_tag_is_understood_as_that_tag(tag):
    phrases = [phrase for kind in ("verbs", "general", "specific") for phrase in spellings(f"tags/{tag}", kind)]
    assert len(phrases) > 50
    assert [phrase for phrase in phrases if tag not in read(f"quero {phrase}").tags] == []


@pytest.mark.parametrize("tag", BUNDLED.tags)
def test_a_tags_file_has_no_heading_that_would_be_ignored(tag):
    headings = {"label", "includes", "verbs", "general", "specific", "hints", "general hints", "faint hints"}
    assert set(read_lists(f"tags/{tag}")) <= headings


def test_only_activity_widens():
    assert BUNDLED.widen("activity") == ("activity", "music", "movie", "event")
    assert BUNDLED.widen("food") == ("food",)


@pytest.mark.parametrize(
    ("word", "tag"), [(" Food ", "food"), ("comida", "food"), ("Saúde", "health"), ("rock", "music"), ("zzz", None)]
)
def test_a_word_of_either_language_stands_for_its_tag(word, tag):
    assert BUNDLED.tag_for(word) == tag


def test_every_label_stands_for_its_tag():
    for tag in BUNDLED.tags:
        assert {BUNDLED.tag_for(BUNDLED.label(tag, language)) for language in ("en", "pt")} == {tag}


@pytest.mark.parametrize(("word", "tag"), [("fod", "food"), ("transportes", "transport"), ("ospedagem", "lodging")])
def test_a_wrong_tag_has_a_nearest_one(word, tag):
    assert BUNDLED.nearest_tag(word) == tag


def test_a_text_evokes_only_the_tags_it_is_sure_of():
    assert BUNDLED.tags_in("Academia italiana com yoga e massagem") == ("fitness", "beauty")


def test_variants_cross_language_and_gender():
    assert set(BUNDLED.variants("Japanese")) >= {BUNDLED.variants(word)[0] for word in ("japonês", "japonesas")}
    assert "ice cream" in BUNDLED.variants("sorvetes")
    assert BUNDLED.variants("bochas") == ("bocha",)


def test_the_keeper_adds_a_tag_with_its_words():
    vocabulary = load_vocabulary(PETS)
    assert vocabulary.tags == (*BUNDLED.tags, "pets")
    assert (vocabulary.label("pets", "pt"), vocabulary.widen("pets")) == ("bichos", ("pets", "health"))
    assert "grooming" in vocabulary.variants("banho e tosa")
    assert (vocabulary.parameters, vocabulary.fields) == ({"people": ("cabecas",)}, {"price": ("facada",)})
    assert tags_of("Banho e tosa, depois um x-calota", extension=PETS) == "pets, food"
    assert tags_of("uma coleira", extension=PETS) == tags_of("pets", extension=PETS) == "pets"
    request = read("pet shop na vila neon", extension=PETS)
    assert (request.parts[0].query, request.slots.area) == ("", "vila neon")


def test_the_keepers_meaning_wins_and_leaves_the_bundled_vocabulary_alone():
    assert tags_of("vacina", extension=PETS) == "pets"
    assert tags_of("vacina") == "health"


def test_a_tag_of_the_keepers_may_serve_what_no_city_did():
    assert tags_of("what's the weather?", extension={"tags": {"weather": []}}) == "weather"


def test_the_keepers_words_may_hold_digits_and_punctuation():
    extension = {"tags": {"repairs": ["D&D", "conserto p/ TV", "vinte e um"]}}
    assert [tags_of(text, extension=extension) for text in extension["tags"]["repairs"]] == ["repairs"] * 3


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ([], "at the top level: expected an object in {braces}, found a list"),
        ({"tag": {}}, 'at the top level: "tag" is unknown; did you mean "tags"?'),
        ({"version": 2, "new": 1}, "at version: this release reads version 1 only"),
        ({"tags": {"Pet Shop": []}}, "at tags.Pet Shop: a tag is up to 40 lower-case letters"),
        ({"tags": {"pets": "dog"}}, "at tags.pets: expected an object in {braces}, found text"),
        ({"tags": {"pets": ["dog", 7]}}, "at tags.pets[1]: expected text in quotes, found a number"),
        ({"tags": {"pets": {"hints": ["!"]}}}, "at tags.pets.hints[0]: expected 1 to 8 words, found 0"),
        ({"tags": {"pets": {"words": []}}}, 'at tags.pets: "words" is unknown; use one of general, specific'),
        ({"tags": {"pets": {"label": {"es": "x"}}}}, 'at tags.pets.label: "es" is unknown'),
        ({"tags": {"pets": {"includes": ["helth"]}}}, 'at tags.pets.includes[0]: "helth" is unknown; did you mean'),
        ({"synonyms": ["dog", "cão"]}, "at synonyms[0]: expected a list in [brackets], found text"),
        ({"parameters": {"persons": []}}, 'at parameters: "persons" is unknown'),
        ({"fields": {"price": None}}, "at fields.price: expected a list in [brackets], found null"),
    ],
)
def test_a_mistake_in_the_keepers_file_is_named_with_its_place(document, message):
    with pytest.raises(LexiconError) as refusal:
        load_vocabulary(document)
    assert refusal.value.code == "invalid"
    assert str(refusal.value).startswith(f"lexicon.json, {message}")


@pytest.mark.parametrize("word", ["son", "auntie", "allergen", "sundae", "beliche", "protese", "acai"])
def test_a_plural_that_the_other_languages_endings_would_misread_keeps_its_word(word):
    assert singular(f"{word}s") == singular(word)

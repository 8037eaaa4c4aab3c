import contextlib
import cProfile
import datetime as dt
import math
import unicodedata
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexicon.errors import LexiconError
from lexicon.replies.values import read_date, read_money, read_time
from lexicon.vocabulary.vocabulary import load_vocabulary
from lexicon.words.wordlists import DATA, read_lists
from tests.lexicon.reading import TODAY, read

pytestmark = pytest.mark.slow

seeded = settings(derandomize=True, deadline=None, database=None)

# A list is drawn first and then one of its phrases, so that short lists come up as often as long ones.
LISTS = [
    [spelling for entry in entries for spelling in entry]
    for name in ("subjects", "areas", "tags/food", *(f"cues/{path.stem}" for path in sorted(DATA.glob("cues/*.txt"))))
    for entries in read_lists(name).values()
]
NUMBERS = "0 1 2 12 24 31 60 999 2027 9999 1,5 1.200 20:30 24:00 7.30 29/02 0/0 1-1-0000 3rd um vinte twenty , ,"
pieces = st.one_of(
    st.sampled_from(LISTS).flatmap(st.sampled_from), st.sampled_from(NUMBERS.split()), st.text(max_size=4)
)
sentences = st.lists(pieces, max_size=14).map(" ".join)
documents = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=6) | st.sampled_from(["food", "dog"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["tags", "synonyms", "areas", "fields", "pets", "hints", "label", "includes", "en", "id"]),
            inner,
            max_size=2,
        )
    ),
)


def calls_to_read(text):
    read(text)  # fills the caches
    profile = cProfile.Profile()
    profile.runcall(read, text)
    return sum(entry.callcount for entry in profile.getstats())


@settings(seeded, max_examples=400)
@given(sentences | st.text(), st.dates() | st.just(TODAY))
def test_any_text_gives_a_request_that_makes_sense(text, today):
    request = read(text, today=today)
    slots = request.slots
    assert slots.people is None or slots.people >= 1
    assert slots.budget is None or 0 <= slots.budget < math.inf
    assert slots.last_date is None or slots.date < slots.last_date
    assert slots.area is None or slots.area in " ".join(text.split())
    assert set(request.tags) <= set(load_vocabulary().tags) - set(request.refused_tags)


@settings(seeded, max_examples=200)
@given(sentences | st.text())
def test_any_text_is_a_value_or_unknown(text):
    money = read_money(text)
    assert money is None or 0 <= money.amount < math.inf
    assert isinstance(read_date(text, TODAY), dt.date | None)
    assert isinstance(read_time(text), dt.time | None)


@settings(seeded, max_examples=150)
@given(documents)
def test_any_keepers_file_is_used_or_refused_with_a_place(document):
    with contextlib.suppress(LexiconError):
        assert "food" in load_vocabulary(document).tags


@settings(seeded, max_examples=25)
@given(st.lists(pieces, min_size=1, max_size=6).map(" ".join))
def test_work_grows_no_faster_than_any_repeated_text(piece):
    assert calls_to_read(f"{piece} " * 80) < 4.5 * calls_to_read(f"{piece} " * 20)


@pytest.mark.parametrize(
    "piece",
    ["eu e minha mãe, Ana e ", "pizza depois cinema ou ", "não quero nem pizza ou ", "vinte e um 7 e ", "a\u0301"],
)
def test_work_grows_no_faster_than_a_long_list(piece):
    assert calls_to_read(piece * 160) < 4.5 * calls_to_read(piece * 40)


@pytest.mark.parametrize(
    "respell",
    [
        str.upper,
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: unicodedata.normalize("NFD", text).encode("ascii", "ignore").decode(),
        lambda text: "\ufeff" + text.replace(" ", "\u00a0 ") + "\r\n",
    ],
)
def test_case_accents_and_spacing_change_nothing(respell):
    text = "almoço japonês pra três amanhã às 13h em moema, até r$ 80 por cabeça, sem camarão, depois um açaí"
    plain, other = read(text), read(respell(text))
    assert replace(other.slots, area=other.slots.area.lower()) == plain.slots
    assert [(part.tags, part.words) for part in other.parts] == [(part.tags, part.words) for part in plain.parts]
    assert other.refused == plain.refused == ("camarao",)

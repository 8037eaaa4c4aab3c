import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexicon.replies.time_limit import OutOfTimeError, time_limit
from orchestrator.parsing.text_lists import rows_in_text
from tests.orchestrator.parsing.test_replies import blocks, read

CAMPSITES = [
    "Found:\n\n1. **Riverside** (id: RS-4)\n  - Price: $50/night\n\n2. **Hilltop** (id: HT-1)\n  - Price: $30/night",
    "1) Riverside (site id: RS-4) - $50 per night\n2) Hilltop (site id: HT-1) — $30 a night\n\nEnjoy!",
    "# Sites\n## Riverside\n**ID:** RS-4\n**Price:** $50/night\n\n## Hilltop\n**ID:** HT-1\n**Price:** $30 per night",
    "- Riverside | ID: RS-4 | $50 per night\r\n- Hilltop | ID: HT-1 | $30 per night\r\n",
    "Name: Riverside\nID: RS-4\n💰 Price: $50 per night\n---\nName: Hilltop\nID: HT-1\n💰 Price: $30 per night",
    "⛺ **Riverside** (ID RS-4)\n📍 Barra — $50 per night\n\n⛺ **Hilltop** (ID HT-1)\n📍 Alto — from $30 per night",
    "Our sites:\n\n- Riverside: $50 per night (id: RS-4)\n- **Hilltop**: $30 per night (id: HT-1)",
    "- **Riverside** (id: RS-4)\n  - Price: $50 per night\n- **Hilltop** (id: HT-1)\n  - Price: $30 per night",
    "| ID | Name | Price per night |\n|---|:--|--:|\n| RS-4 | Riverside | $50 |\n| HT-1 | **Hilltop** | $30 |",
]


@pytest.mark.parametrize("text", CAMPSITES)
def test_a_written_list_gives_items_and_keeps_its_text(text):
    reply = read(blocks(text))
    found = [(item.id, item.name, item.price, item.price_unit) for item in reply.items]
    assert found == [("RS-4", "Riverside", 50, "night"), ("HT-1", "Hilltop", 30, "night")]
    assert "Riverside" in reply.text


def test_an_entrys_link_and_other_lines_are_its_own():
    text = "1. [Jazz Night](https://e.example/7__a) - R$ 40\n   Three sets\n   Time: 20:30\n2. Samba - R$ 25"
    jazz, samba = read(blocks(text)).items
    assert (jazz.url, jazz.description, f"{jazz.time:%H:%M}") == ("https://e.example/7__a", "Three sets", "20:30")
    assert (samba.url, samba.description, samba.time) == (None, None, None)


@pytest.mark.parametrize(
    "text",
    [
        "1. Boil the water\n2. Add the pasta (about $2 worth)\n3. Drain",
        "- Delivery fee: R$ 5\n- Minimum order: R$ 30",
        "We are at Av. Central, 100, by the square, and open every day but Monday from nine.\n- Parking - R$ 10",
        "| Day | Opens |\n|---|---|\n| Monday | 09:00 |",
        "1. \n2. ()\n|",
    ],
)
def test_a_list_that_offers_nothing_stays_prose(text):
    reply = read(blocks(text))
    assert (reply.items, bool(reply.text)) == ((), True)


@pytest.mark.parametrize("text", ["| a |\n| b |", "1. Riverside"])
def test_reading_a_list_stops_at_the_time_limit(text):
    with time_limit(-1), pytest.raises(OutOfTimeError):
        rows_in_text(text)


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(["1. ", "- ", "## ", "\n", " - ", "|", " (", ")", "Name: ", "a", "$5", "[](http://a)"]))
)
def test_any_text_reads_as_something_that_json_can_carry(pieces):
    json.dumps([item.as_json() for item in read(blocks("".join(pieces))).items])

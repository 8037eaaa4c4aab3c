import json
from datetime import UTC, datetime, timedelta

import pytest

from tests.tutor.lessons.classroom import CARD, Classroom, refused, succeeded
from tutor.lessons.notebook import cards

PAST = "2020-01-01T00:00:00Z"


def wait_for(card, since=None):
    return datetime.fromisoformat(card["dueAt"]) - (since or datetime.now(UTC))


async def recall(room, card, rating):
    await room.post(f"reviews/{card['id']}/answer", answer="At zero.")
    return succeeded(await room.post(f"reviews/{card['id']}/rate", rating=rating))


async def test_the_reference_comes_only_after_an_answer_and_the_rating_after_both(start, backend):
    room = await Classroom.open(start(hosted=True, **backend), start(hosted=True, **backend))
    card = await room.call("schedule_review", **CARD, dueAt=PAST)
    listed = await room.learner.http.get(f"{room.path}/reviews")
    assert listed.json()["reviews"][0]["due"] and "hidden" not in listed.text and room.id not in listed.text
    answered = succeeded(await room.post(f"reviews/{card['id']}/answer", answer="At one?"))
    assert answered["referenceAnswer"] == "hidden reference"
    rated = await recall(room, card, "good")
    assert (rated["due"], rated["timesReviewed"], "referenceAnswer" in rated) == (False, 1, False)
    (seen,) = (await room.call("get_reviews"))["reviews"]
    assert (seen["lastAnswer"], seen["lastRating"]) == ("At one?", "good")


async def test_no_answer_no_rating_and_a_double_click_is_one(room):
    card = await room.call("schedule_review", **CARD)
    assert refused(await room.post(f"reviews/{card['id']}/answer", answer=" ")) == (400, "invalid")
    assert refused(await room.post(f"reviews/{card['id']}/rate", rating="easy")) == (409, "illegal_move")
    rated = await recall(room, card, "easy")
    assert succeeded(await room.post(f"reviews/{card['id']}/rate", rating="easy")) == rated


async def test_gaps_grow_with_each_success_and_collapse_on_a_lapse(room, monkeypatch):
    card, gaps = await room.call("schedule_review", **CARD), []
    assert timedelta(hours=23) < wait_for(card) <= timedelta(days=1)
    for rating in ("good", "good", "good", "again"):
        due = datetime.fromisoformat(card["dueAt"])
        monkeypatch.setattr(cards, "now", lambda due=due: due)
        card = await recall(room, card, rating)
        gaps.append(wait_for(card, due))
    assert timedelta(days=1) <= gaps[0] < gaps[1] < gaps[2] and gaps[3] == timedelta(minutes=10)


async def test_a_notebook_shows_every_lessons_cards_and_a_key_only_its_own(start):
    product = start(hosted=True)
    one = await Classroom.open(product)
    other = await Classroom.open(product, notebook=one.notebook)
    later, due = await one.call("schedule_review", **CARD), await other.call("schedule_review", **CARD, dueAt=PAST)
    notebook = succeeded(await product.http.post("/api/notebook", json={"notebook": one.notebook}))
    assert [(card["lessonKey"], card["due"]) for card in notebook["reviews"]] == [(other.key, True), (one.key, False)]
    assert [lesson["key"] for lesson in notebook["lessons"]] == [other.key, one.key]
    assert one.id not in json.dumps(notebook)
    assert (await product.call("tutor_get_reviews", notebook=one.notebook))["dueCount"] == 1
    assert [card["id"] for card in succeeded(await product.http.get(f"{one.path}/reviews"))["reviews"]] == [later["id"]]
    assert refused(await one.post(f"reviews/{due['id']}/answer", answer="Mine?")) == (404, "not_found")
    assert "resume code" in (await product.refusal("tutor_get_reviews"))["message"]


@pytest.mark.parametrize("due_at", ["2031-05-06", "2031-05-06T00:00", "2031-05-05T21:00:00-03:00"])
async def test_asking_again_moves_the_same_card_to_a_time_in_utc(room, due_at):
    first = await room.call("schedule_review", **CARD)
    again = await room.call("schedule_review", **CARD, dueAt=due_at)
    assert (again["id"], again["dueAt"]) == (first["id"], "2031-05-06T00:00:00.000Z")


@pytest.mark.parametrize("due_at", ["tomorrow", "0001-01-01T00:00:00+10:00", "7"])
async def test_a_time_that_makes_no_sense_is_refused(room, due_at):
    assert "dueAt" in (await room.refusal("schedule_review", **CARD, dueAt=due_at))["message"]

"""What outlasts a lesson: the tutor's memory of the learner, and the learner's say over it."""

import asyncio
import csv
import json

import pytest

from tests.support.product import text_of
from tests.tutor.lessons.classroom import CARD, QUIZ, REFLECTION, Classroom, refused, succeeded
from tutor.lessons.notebook import repository
from tutor.lessons.views import export

pytestmark = pytest.mark.slow


@pytest.fixture
async def room(start):
    """A lesson that left something of every kind behind."""
    room = await Classroom.open(start(hosted=True), learnerProfile={"priorKnowledge": "Knows variables"})
    await room.choose(await room.add(QUIZ), "four")
    await room.call("remember", note="Counts from one")
    await room.call("schedule_review", **CARD, dueAt="2020-01-01")
    return room


async def post(room, route, **body):
    return await room.learner.http.post(f"/api/notebook{route}", json={"notebook": room.notebook, **body})


async def next_lesson(room):
    return (await Classroom.open(room.tutor, title="Next", notebook=room.notebook)).session["learner"]


async def test_the_next_lesson_starts_with_what_is_known_and_a_strangers_does_not(room):
    result = await room.tutor.result("tutor_start_session", title="Lists", goal="G", notebook=room.notebook)
    learner = result["structuredContent"]["learner"]
    assert (learner["profile"], learner["notes"]) == ({"priorKnowledge": "Knows variables"}, ["Counts from one"])
    assert [lesson["wentBadly"] for lesson in learner["lessons"]] == [["Count (missed 1x): “four”"]]
    assert learner["dueCards"] == ["Ranges"] and json.dumps(learner, ensure_ascii=False) in text_of(result)
    stranger = (await Classroom.open(room.tutor)).session["learner"]
    assert stranger == {"profile": None, "notes": [], "lessons": [], "dueCards": [], "dueCount": 0}


@pytest.mark.parametrize("letter", ["a", "é", "学"])
async def test_a_long_history_is_told_in_under_1500_characters_latest_first(room, letter):
    for number in range(9):
        text = f"{number}{letter * 230}"
        lesson = await Classroom.open(
            room.tutor, title=text, notebook=room.notebook, learnerProfile={"preferences": text}
        )
        await lesson.review(await lesson.attempt(await lesson.add(REFLECTION | {"title": text}), answer="No."), False)
        await lesson.call("remember", note=text)
        await lesson.call("schedule_review", **CARD | {"concept": text}, dueAt="2020-01-01")
    learner = await next_lesson(room)
    assert len(json.dumps(learner)) < 1_500
    assert (learner["notes"][0][0], learner["lessons"][0]["title"][0], learner["dueCount"]) == ("8", "8", 10)


async def test_the_learner_reads_the_memory_and_deletes_it_piece_by_piece(room):
    await room.call("remember", note="Counts from one")
    memory = succeeded(await post(room, "/memory"))
    (note,), (lesson,) = memory["notes"], memory["lessons"]
    assert room.id not in json.dumps(memory)
    assert succeeded(await post(room, "/forget", item=note["id"])) == memory | {"notes": []}
    assert succeeded(await post(room, "/forget", item="profile"))["profile"] is None
    assert succeeded(await post(room, "/forget", item=lesson["key"]))["lessons"] == []
    learner = await next_lesson(room)
    assert (learner["profile"], learner["notes"], learner["lessons"]) == (None, [], [])
    assert len((await room.view())["attempts"]) == 1


async def test_forgetting_all_does_not_stop_later_lessons_being_remembered(room):
    assert succeeded(await post(room, "/forget", item="all")) == {"profile": None, "notes": [], "lessons": []}
    await Classroom.open(room.tutor, title="Later", notebook=room.notebook, learnerProfile={"preferences": "Pictures"})
    learner = await next_lesson(room)
    assert (learner["profile"], learner["lessons"][0]["title"]) == ({"preferences": "Pictures"}, "Later")


async def test_deleting_a_lesson_leaves_nothing_of_it_in_the_store(room):
    other = await Classroom.open(room.tutor, title="Kept", notebook=room.notebook)
    await other.call("remember", note="Likes pictures")
    succeeded(await room.learner.http.delete(room.path))
    stored = "".join(path.read_text() for path in room.tutor.settings.private_dir.rglob("*.json"))
    assert [trace for trace in (room.id, "Loops", "Counts from", "Ranges", "Knows") if trace in stored] == []
    assert refused(await room.learner.http.get(room.path)) == (404, "not_found")
    assert (await next_lesson(room))["notes"] == ["Likes pictures"]


async def test_a_card_is_deleted_only_through_its_own_lesson(room):
    other = await Classroom.open(room.tutor, notebook=room.notebook)
    (card,) = succeeded(await post(room, ""))["reviews"]
    assert refused(await room.learner.http.delete(f"{other.path}/reviews/{card['id']}")) == (404, "not_found")
    succeeded(await room.learner.http.delete(f"{room.path}/reviews/{card['id']}"))
    assert succeeded(await post(room, ""))["reviews"] == []


async def test_saving_a_card_again_keeps_the_date_that_the_learner_earned(room):
    card = await room.call("schedule_review", **CARD)
    assert card["dueAt"].startswith("2020")
    await room.post(f"reviews/{card['id']}/answer", answer="Zero.")
    earned = succeeded(await room.post(f"reviews/{card['id']}/rate", rating="easy"))["dueAt"]
    again = await room.call("schedule_review", **CARD | {"referenceAnswer": "Better."}, dueAt="2020-01-01")
    assert (again["dueAt"], again["referenceAnswer"]) == (earned, "Better.")


async def test_anki_gets_one_line_a_card_with_text_as_text_and_formulas_as_its_own(room):
    prompt = '=Is "<b>"\tbold?\r\n# R$ 5 and R$ 7'
    await room.call("schedule_review", concept="C", prompt=prompt, referenceAnswer=r"$x^2$, $ \$5 $ or `$a$`")
    lines = (await post(room, "/export", format="anki")).text.splitlines()
    assert {"#separator:tab", "#html:true", "#guid column:1"} <= set(lines)
    _, (_, front, back, tags) = csv.reader((line for line in lines if line[0] != "#"), delimiter="\t")
    assert front == '<div>=Is "&lt;b&gt;"&#9;bold?<br># R$ 5 and R$ 7</div>'
    assert (back, tags) == (r"<div>\(x^2\), \(\$5\) or <code>$a$</code></div>", "Loops")


async def test_the_json_export_holds_everything_in_pages_but_no_unearned_answer(room, monkeypatch):
    await Classroom.open(room.tutor, title="Later", notebook=room.notebook)
    monkeypatch.setattr(export, "MAX_PAGE_BYTES", 1)
    first = succeeded(await post(room, "/export", format="json"))
    second = succeeded(await post(room, "/export", format="json", offset=first["nextOffset"]))
    assert [lesson["title"] for lesson in first["lessons"] + second["lessons"]] == ["Later", "Loops"]
    assert second["nextOffset"] is None and len(second["lessons"][0]["attempts"]) == 1
    assert first["cards"][0]["referenceAnswer"] == CARD["referenceAnswer"] and first["memory"]["notes"]
    assert "hidden" not in json.dumps(second) and room.id not in json.dumps([first, second])


async def test_the_panel_can_page_through_every_lesson(room, monkeypatch):
    monkeypatch.setattr(repository, "LESSONS_A_PAGE", 1)
    later = await Classroom.open(room.tutor, notebook=room.notebook)
    first = succeeded(await post(room, ""))
    second = succeeded(await post(room, "", offset=first["nextOffset"]))
    assert [page["lessons"][0]["key"] for page in (first, second)] == [later.key, room.key] == first["lessonKeys"][::-1]


async def test_a_start_sent_twice_at_once_makes_one_lesson_and_a_stranger_with_the_same_id_gets_another(start):
    product, form = start(hosted=True), {"requestId": "r" * 22}
    one, again = await asyncio.gather(*(Classroom.from_form(start(hosted=True), **form) for _ in range(2)))
    assert (one.id, one.notebook) == (again.id, again.notebook)
    assert (await Classroom.from_form(product, goal="Mine", **form)).id != one.id
    guessable = await product.http.post("/api/sessions", json={"title": "T", "goal": "G", "requestId": "1"})
    assert refused(guessable) == (400, "invalid")


@pytest.mark.parametrize("language", ["en", "pt"])
async def test_the_maths_and_python_demos_run_to_the_end_with_no_model(start, language):
    product = start(hosted=True)

    async def walk(subject, responses):
        started = succeeded(await product.http.post("/api/demo", json={"subject": subject, "language": language}))
        room, stages = Classroom(product, product, started), []
        for response in responses:
            view = await room.view()
            block = next(block for block in view["blocks"] if block["id"] == view["progress"]["activeBlockId"])
            if isinstance(response, list):
                response = {"choices": [block["options"].index(option) for option in response]}
            await room.attempt(block["id"], **response)
            stages.append(len((await room.view())["progress"]["completedStages"]))
        assert succeeded(await post(room, ""))["lessonKeys"] == [room.key]
        return stages

    answers = [{"answer": answer} for answer in ("cos(x²)", "2x cos(x²)", "It speeds up.", "9,4")]
    assert await walk("maths", [[r"$\cos(5x)$", r"$\sqrt{1+x^2}$"], *answers]) == [1, 1, 2, 3, 4]
    failed, passed = ({"answer": status, "runtimeEvidence": {"status": status}} for status in ("failed", "passed"))
    assert await walk("python", [["`[3, 4]`"], failed, passed, {"answer": "Use a loop."}, passed]) == [1, 1, 2, 3, 4]

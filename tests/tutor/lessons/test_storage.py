import asyncio
import json
import shutil
from pathlib import Path

import pytest

from tests.tutor.lessons.classroom import CARD, CHART, MESSAGE, QUIZ, REFLECTION, Classroom, refused, succeeded
from tutor.lessons import actions, repository
from tutor.lessons.lesson import Lesson
from tutor.lessons.notebook import repository as notebooks

FORMAT_1 = Path(__file__).parent / "format_1"


async def test_writes_at_once_lose_nothing_and_a_double_click_is_one_attempt(start, backend):
    room = await Classroom.open(start(hosted=True, **backend), start(hosted=True, **backend))
    block = await room.add(REFLECTION)
    one, other, *_ = await asyncio.gather(
        room.attempt(block, answer="Twice."),
        Classroom(room.tutor, room.tutor, room.session).attempt(block, answer="Twice."),
        *(room.add(MESSAGE | {"body": f"tutor {number}"}) for number in range(3)),
        *(room.post("messages", body=f"learner {number}") for number in range(3)),
    )
    assert [one] == [other] == (await room.view())["attempts"]
    assert sorted(await room.bodies()) == [f"{who} {number}" for who in ("learner", "tutor") for number in range(3)]


async def test_on_github_an_action_is_one_commit_and_looking_is_none(start, github):
    room = await Classroom.open(start(hosted=True, **github.environment))
    before = len(github.commits)
    quiz = await room.add(QUIZ)
    await room.post("hints", blockId=quiz)
    await room.choose(quiz, "three")
    await room.advance(await room.choose(quiz, "three"))
    await room.call("get_events")
    succeeded(await room.learner.http.post("/api/demo", json={}))
    assert len(github.commits) - before == 6
    calls_before = len(github.calls)
    assert (await room.view())["minPollSeconds"] == 5
    await room.call("get_events")
    assert len(github.calls) - calls_before == 2  # One each, which the pace of polling counts on.


async def test_a_write_whose_answer_was_lost_is_not_made_twice(start, github):
    room = await Classroom.open(start(hosted=True, **github.environment))
    quiz = await room.add(QUIZ)
    github.write_faults.append("land, then 502")
    assert succeeded(await room.post("hints", blockId=quiz)) == {"hint": "hidden hint one", "hintsRemaining": 1}


async def test_a_change_that_finds_its_own_receipt_has_succeeded(room):
    class AppliesTwice:
        async def change(self, name, apply, **_):
            landed, _ = apply(json.loads(room.file.read_bytes()))
            return apply(landed)[1]

    lesson, block_id = await repository.LessonRepository(AppliesTwice()).change(
        room.key, lambda it: actions.add_message(it, "learner", "Once.")
    )
    assert [block.id for block in lesson.blocks] == [block_id]


async def test_a_lesson_that_was_just_written_is_not_parsed_again_and_equals_the_stored_one(room):
    lessons = repository.LessonRepository(room.tutor.services.private)
    await room.add(QUIZ)
    written, _ = await lessons.change(room.key, lambda it: actions.add_message(it, "learner", "Once."))
    assert await lessons.open(room.key) is written
    assert written == Lesson.model_validate_json(room.file.read_bytes())


async def test_a_read_only_host_says_that_nothing_was_stored(start):
    result = await start(hosted=True, VERCEL="1").result("tutor_start_session", title="Loops", goal="Write one")
    assert result["isError"] and result["structuredContent"]["persisted"] is False


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda stored: json.dumps(stored)[:-9], "JSON"),
        (lambda stored: "[]", "top level"),
        (lambda stored: json.dumps(stored | {"attempts": 3}), "attempts"),
        (lambda stored: json.dumps(stored | {"progress": {"activeBlockId": "gone"}}), "cannot be read"),
        (lambda stored: json.dumps(stored | {"format": 3}), "Upgrade"),
    ],
)
async def test_an_unreadable_lesson_is_an_error_is_kept_and_hides_no_other(room, spoil, reason):
    sound = await Classroom.open(room.tutor)
    room.file.write_text(spoilt := spoil(json.loads(room.file.read_bytes())))
    refusal = await room.refusal("add_block", block=MESSAGE)
    assert refusal["code"] == "damaged" and reason in refusal["message"]
    assert refused(await room.learner.http.get(room.path)) == (500, "damaged")
    listed = (await room.tutor.call("tutor_list_sessions"))["sessions"]
    assert [(entry["id"], "error" in entry) for entry in listed] == [(sound.id, False), (room.id, True)]
    assert room.file.read_text() == spoilt


async def test_a_lesson_stored_in_format_1_opens_and_carries_on(product):
    """The files in format_1/ were written by the first release. Never regenerate them."""
    shutil.copytree(FORMAT_1, product.settings.private_dir)
    (listed,) = (await product.call("tutor_list_sessions"))["sessions"]
    room = Classroom(product, product, listed)
    view = await room.view()
    assert {block["type"] for block in view["blocks"]} == {"message", "quiz", "code", "reflection", "diagram", "chart"}
    await room.review(view["attempts"][-1])
    assert (await room.advance(view["attempts"][-1]))["stage"] == "transfer"
    await room.call("schedule_review", **CARD)
    assert succeeded(await room.post("chat", body="Still here."))["learnerMessage"]["body"] == "Still here."


async def test_each_limit_is_named(room, monkeypatch):
    for limit in ("MAX_MESSAGES", "MAX_OTHER_BLOCKS", "MAX_ATTEMPTS"):
        monkeypatch.setattr(actions, limit, 1)
    quiz = await room.add(QUIZ)
    await room.add(MESSAGE)
    await room.attempt(quiz, choice=(await room.view())["blocks"][0]["options"].index("two"), confidence=1)
    assert "1 activities" in (await room.refusal("add_block", block=CHART))["message"]
    assert "1 messages" in (await room.post("messages", body="More")).text
    assert "1 attempts" in (await room.post("attempts", blockId=quiz, choice=0, confidence=3)).text


async def test_a_full_lesson_takes_no_more_but_can_still_be_reviewed(room, monkeypatch):
    attempt = await room.attempt(await room.add(REFLECTION), answer="Mine.")
    monkeypatch.setattr(repository, "MAX_BYTES", 100)
    assert refused(await room.post("messages", body="More")) == (413, "limit_reached")
    assert (await room.review(attempt))["progress"]["status"] == "ready_for_transition"


async def test_locally_all_lessons_share_one_notebook_even_when_started_together(start):
    assert (await start().call("tutor_list_sessions"))["sessions"] == []
    rooms = await asyncio.gather(*(Classroom.open(start(GTA7_SECRET="")) for _ in range(3)))
    assert len({room.notebook for room in rooms}) == 1
    listed = (await start().call("tutor_list_sessions"))["sessions"]
    assert {entry["id"] for entry in listed} == {room.id for room in rooms}


async def test_hosted_a_resume_code_finds_its_own_lessons_latest_first(start, monkeypatch):
    monkeypatch.setattr(notebooks, "LESSONS_A_PAGE", 2)
    product = start(hosted=True)
    first, stranger = await Classroom.open(product), await Classroom.open(product)
    retyped = f" {first.notebook.upper().replace('-', ' ')} "
    second, third = [await Classroom.open(product, notebook=retyped) for _ in range(2)]
    assert second.notebook == first.notebook != stranger.notebook
    page = await product.call("tutor_list_sessions", notebook=retyped)
    rest = await product.call("tutor_list_sessions", notebook=retyped, offset=page["nextOffset"])
    assert [entry["id"] for entry in page["sessions"] + rest["sessions"]] == [third.id, second.id, first.id]
    assert rest["nextOffset"] is None


async def test_hosted_never_opens_the_default_notebook_or_adopts_an_unknown_one(start):
    await Classroom.open(start())
    hosted = start(hosted=True)
    assert "resume code" in (await hosted.refusal("tutor_list_sessions"))["message"]
    assert refused(await hosted.http.post("/api/notebook", json={})) == (400, "invalid")
    for notebook in ("default", "nb-aaaaaa-aaaaaa-aaaaaa-aaaaaa"):
        assert (await hosted.refusal("tutor_list_sessions", notebook=notebook))["code"] == "not_found"
        assert (await hosted.refusal("tutor_start_session", title="T", goal="G", notebook=notebook))[
            "code"
        ] == "not_found"

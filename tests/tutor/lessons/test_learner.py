import asyncio
import json
import logging

import pytest

from tests.tutor.lessons.classroom import MESSAGE, PAGE, QUIZ, REFLECTION, SCRIPT, STAGES, Classroom, refused, succeeded


async def test_the_learner_sees_no_answer_until_it_is_earned(room):
    await room.add(PAGE)
    quiz = await room.add(QUIZ, replace=True)
    miss = await room.choose(quiz, "two")
    seen = json.dumps([miss, await room.view()])
    assert not [secret for secret in ("hidden", "correctIndex", "ul li", room.id, room.notebook) if secret in seen]
    await room.choose(quiz, "three")
    assert (await room.view())["blocks"][1]["explanation"] == "hidden explanation"


async def test_each_key_opens_only_its_own_side(room):
    assert (await room.tutor.refusal("tutor_get_session", sessionId=room.key))["code"] == "not_found"
    assert (await room.tutor.refusal("tutor_list_sessions", notebook=room.key))["code"] == "not_found"
    for key in (room.id, room.notebook, "a" * 26, "..%5Cnotebooks%5Cdefault"):
        assert refused(await room.learner.http.get(f"/api/sessions/{key}")) == (404, "not_found")


async def test_a_key_cannot_reach_another_lessons_activity(room):
    other = await Classroom.open(room.tutor)
    assert refused(await room.post("hints", blockId=await other.add(QUIZ))) == (404, "not_found")


async def test_the_log_holds_no_key(room, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("gta7"), "propagate", True)
    with caplog.at_level("INFO", "gta7"):
        await room.choose(await room.add(QUIZ), "two")
    assert "tutor_add_block" in caplog.text and room.id not in caplog.text and room.key not in caplog.text


async def test_options_are_shuffled_once_unless_the_tutor_says_not_to(room):
    for _ in range(20):
        await room.add(QUIZ, replace=True)
    await room.add(QUIZ | {"shuffle": False}, replace=True)
    *shuffled, plain = [block["options"] for block in (await room.view())["blocks"]]
    assert len({options.index("three") for options in shuffled}) > 1 and plain == QUIZ["options"]
    assert [block["options"] for block in (await room.view())["blocks"][:-1]] == shuffled


async def test_hints_come_one_at_a_time_and_a_double_click_is_one(room):
    quiz = await room.add(QUIZ)
    clicks = await asyncio.gather(*(room.post("hints", blockId=quiz, seen=0) for _ in range(2)))
    assert [succeeded(click) for click in clicks] == [{"hint": "hidden hint one", "hintsRemaining": 1}] * 2
    assert (await room.view())["blocks"][0]["hints"] == ["hidden hint one"]
    assert succeeded(await room.post("hints", blockId=quiz, seen=9))["hint"] == "hidden hint two"
    assert refused(await room.post("hints", blockId=quiz)) == (409, "illegal_move")


async def test_a_bad_attempt_is_refused_and_not_counted(room):
    message, old = await room.add(MESSAGE), await room.add(REFLECTION)
    quiz = await room.add(QUIZ, replace=True)
    for status, fields in [
        (400, {"blockId": quiz}),
        (400, {"blockId": quiz, "choice": 4}),
        (400, {"blockId": quiz, "choice": -1}),
        (400, {"blockId": quiz, "choice": True}),
        (400, {"blockId": quiz, "choice": 0, "confidence": 4}),
        (400, {"blockId": old, "answer": " \n"}),
        (400, {"blockId": old, "answer": "x" * 50_001}),
        (400, {"blockId": message, "answer": "Hi"}),
        (404, {"blockId": "none", "answer": "Hi"}),
        (409, {"blockId": old, "answer": "Hi"}),
    ]:
        assert (await room.post("attempts", **{"confidence": 2, **fields})).status_code == status, fields
    assert (await room.view())["attempts"] == []


async def test_what_a_browser_claims_is_kept_as_untrusted_and_decides_nothing(room):
    evidence = {"status": "passed", "trusted": True, "output": "x" * 9000, "checks": [{"label": "Two", "passed": True}]}
    attempt = await room.attempt(
        await room.add(SCRIPT), answer="1", runtimeEvidence=evidence, result={"status": "passed"}
    )
    assert attempt["result"]["status"] == "pending_review"
    assert attempt["runtimeEvidence"] == evidence | {"trusted": False, "output": "x" * 4000}


async def test_an_unchanged_lesson_answers_304(room):
    etag = (await room.learner.http.get(room.path)).headers["etag"]
    idle = await room.learner.http.get(room.path, headers={"if-none-match": f"W/{etag}"})
    assert (idle.status_code, idle.content) == (304, b"")
    await room.add(MESSAGE)
    assert (await room.learner.http.get(room.path, headers={"if-none-match": etag})).status_code == 200


async def test_the_form_tells_its_creator_the_ids_once(product):
    room = await Classroom.from_form(product, level="advanced")
    assert (await room.call("get_session"))["level"] == "advanced"
    assert not {"sessionId", "notebook"} & set(await room.view())


@pytest.mark.parametrize(
    ("body", "accepted", "title"),
    [
        ({}, "", "Your first page"),
        ({}, "pt-BR,en", "Sua primeira página"),
        ({"language": "en"}, "pt", "Your first page"),
    ],
)
async def test_the_demo_walks_four_stages_with_no_tutor(start, body, accepted, title):
    product = start(hosted=True)
    view = succeeded(await product.http.post("/api/demo", json=body, headers={"accept-language": accepted}))
    assert view["title"] == title and "sessionId" not in view
    room, quiz = Classroom(product, product, view), view["blocks"][-1]

    async def answer(text):
        return await room.attempt((await room.view())["progress"]["activeBlockId"], answer=text)

    heading = next(option for option in quiz["options"] if "h1" in option)
    assert await room.choose(quiz["id"], heading) == await room.choose(quiz["id"], heading)
    page = "<main><h1>Soup</h1><p>Hot.</p>"
    for text in ("<main></main>", page, "Screen readers.", page, f"{page}<ul><li>Leek<li>Salt"):
        await answer(text)
    view = await room.view()
    assert view["progress"]["completedStages"] == STAGES
    statuses = [attempt["result"]["status"] for attempt in view["attempts"]]
    assert statuses == ["passed", "needs_work", "passed", "pending_review", "needs_work", "passed"]
    assert not any("review" in attempt for attempt in view["attempts"])

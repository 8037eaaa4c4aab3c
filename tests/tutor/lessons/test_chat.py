import asyncio
import json
from datetime import UTC, datetime, timedelta

import pytest

from api.toolsets.lessons import agent
from tests.support.product import KEEPER
from tests.tutor.lessons.classroom import MESSAGE, PLAN, QUIZ, REFLECTION, Classroom, refused, succeeded
from tests.tutor.lessons.scripted_model import KEY, calls, fails, hangs, saying, says
from tutor.lessons.chat import runs, turn

pytestmark = pytest.mark.slow


@pytest.fixture
async def room(start, model):
    return await Classroom.from_form(start(**model.env))


async def status(room):
    return succeeded(await room.learner.http.get("/api/agent", params={"sessionId": room.key}))["session"]


async def ask_and_hang(room, model, body, then=None):
    model.script(hangs(then))
    asking = asyncio.create_task(room.post("chat", body=body))
    assert await asyncio.to_thread(model.hanging.wait, 30)
    return asking


async def test_the_first_turn_brings_a_plan_and_a_mini_lesson_but_no_activity(room, model):
    assert model.requests == [] and (await status(room))["waiting"]
    model.script(
        calls("tutor_set_learning_plan", learnerProfile={}, plan=PLAN),
        calls("tutor_add_block", block=MESSAGE),
        calls("tutor_add_block", block=json.dumps(QUIZ)),
        says("Ready?"),
    )
    assert succeeded(await room.post("chat", retry=True))["tutorMessage"]["body"] == "Ready?"
    assert "first turn" in model.tool_results()[-1]["error"]["message"]
    view = await room.view()
    assert (view["plan"], view["progress"]["status"]) == (PLAN, "ready_for_activity")
    assert [(await status(room))[name] for name in ("phase", "active", "waiting")] == ["completed", False, False]


async def test_a_later_turn_sets_an_activity_and_the_next_reviews_it(room, model):
    model.script(says("Ready?"), calls("tutor_add_block", block=REFLECTION), says("Try this."))
    await room.post("chat", retry=True)
    pair = succeeded(await room.post("chat", body="Yes"))
    assert (pair["learnerMessage"]["body"], pair["tutorMessage"]["body"]) == ("Yes", "Try this.")
    attempt = await room.attempt((await room.view())["progress"]["activeBlockId"], answer="Offsets.")
    model.script(
        calls("tutor_review_attempt", attemptId=attempt["id"], passed=True, feedback="Yes."),
        calls("tutor_advance_stage", attemptId=attempt["id"], reason="Offsets."),
        says("On we go."),
    )
    answered = succeeded(await room.post("chat", retry=True))
    assert (await room.view())["progress"]["stage"] == "practice"
    briefing = model.requests[3]["messages"]
    assert [line["role"] for line in briefing] == ["system", "user", "assistant", "user", "assistant", "user"]
    assert "Offsets." in briefing[1]["content"] and attempt["id"] in briefing[-1]["content"]
    assert succeeded(await room.post("chat", retry=True)) == answered and len(model.requests) == 6


async def test_the_model_holds_no_key_and_reaches_no_other_lesson(room, model):
    other = await Classroom.open(room.tutor)
    model.script(
        calls("tutor_get_session"),
        calls("tutor_add_block", sessionId=other.id, block=MESSAGE),
        calls("tutor_schedule_review", concept="C", prompt="P", referenceAnswer="R"),
        calls("tutor_list_sessions"),
        says("Done."),
    )
    await room.post("chat", body="Go")
    sent = json.dumps([model.requests[-1]["tools"], model.tool_results(), model.requests[0]["messages"]])
    assert not [secret for secret in (room.id, room.key, room.notebook, other.id) if secret in sent]
    assert "sessionId" not in json.dumps(model.requests[-1]["tools"])
    assert "no such tool" in model.tool_results()[-1]["error"]
    assert (await other.bodies(), await room.bodies()) == ([], ["Go", MESSAGE["body"], "Done."])
    assert model.headers[0]["Authorization"] == f"Bearer {KEY}"


@pytest.mark.parametrize(
    ("steps", "reason"),
    [
        ([fails(401)], "TUTOR_AGENT_KEY"),
        ([fails(429)], "rate limited"),
        ([fails(500)], "HTTP 500"),
        ([(200, {"choices": []})], "other than a chat completion"),
        ([says(" ")], "empty reply"),
        ([says("<think>The answer is three, so I")], "empty reply"),
        ([calls("tutor_get_session"), says("")], "empty reply"),
        ([calls("tutor_advance_stage", attemptId="none", reason="R"), says("")], "empty reply"),
        ([says("", "length")], "limit on length"),
        ([calls("tutor_get_session")] * turn.MAX_STEPS, "kept calling tools"),
    ],
)
async def test_a_failure_keeps_the_message_and_a_retry_does_not_repeat_it(room, model, steps, reason):
    model.script(*steps, says("Here now."))
    failed = await room.post("chat", body="Hello?")
    assert refused(failed) == (502, "agent_failed") and failed.json()["saved"] and KEY not in failed.text
    after = await status(room)
    assert (after["phase"], after["waiting"]) == ("failed", True) and reason in after["lastError"]
    succeeded(await room.post("chat", retry=True))
    assert await room.bodies() == ["Hello?", "Here now."] and (await status(room))["lastError"] is None


async def test_the_model_is_sent_no_length_to_make_a_grammar_of_but_is_held_to_them(room, model):
    model.script(calls("tutor_add_block", block=MESSAGE | {"title": "x" * 241}), says("Sorry."))
    await room.post("chat", body="Go")
    tools = json.dumps(model.requests[0]["tools"])
    assert "maxLength" not in tools and "correctIndex" in tools
    assert "240" in model.tool_results()[0]["error"]["message"]


async def test_a_models_reasoning_is_kept_from_the_learner(room, model):
    model.script(says("\n<think>The answer\nis three.</think>\n\nCount again. A `<think>` tag is just text here."))
    await room.post("chat", body="Which is it?")
    assert await room.bodies() == ["Which is it?", "Count again. A `<think>` tag is just text here."]


async def test_reasoning_with_no_opening_tag_is_kept_from_the_learner_too(room, model):
    model.script(says("The answer\nis three.\n</think>\n\nCount again."), says("It ends with `</think>`."))
    await room.post("chat", body="Which?")
    await room.post("chat", body="How?")
    assert await room.bodies() == ["Which?", "Count again.", "How?", "It ends with `</think>`."]


async def test_words_beside_a_tool_call_are_kept_once(room, model):
    model.script(saying("Good question.", calls("tutor_get_session")), says(""))
    assert succeeded(await room.post("chat", body="Why?"))["tutorMessage"]["body"] == "Good question."
    model.script(saying("Look.", calls("tutor_add_block", block=MESSAGE)), says("Look."))
    await room.post("chat", body="And?")
    assert await room.bodies() == ["Why?", "Good question.", "And?", "Look.", MESSAGE["body"]]


async def test_a_reply_cut_by_length_is_marked(room, model):
    model.script(says("A loop is", "length"))
    reply = succeeded(await room.post("chat", body="What?"))["tutorMessage"]
    assert (reply["body"], reply["cutShort"]) == ("A loop is…", True)


async def test_after_a_failed_first_turn_the_next_may_open_an_activity(room, model):
    model.script(calls("tutor_add_block", block=MESSAGE), fails(500), calls("tutor_add_block", block=QUIZ), says("Go."))
    assert refused(await room.post("chat", retry=True)) == (502, "agent_failed")
    succeeded(await room.post("chat", body="I am ready"))
    assert (await room.view())["progress"]["status"] == "awaiting_attempt"


async def test_a_400_that_names_reasoning_effort_is_tried_once_more_with_none(room, model):
    refusal = (400, {"error": {"message": "Function tools need none.", "param": "reasoning_effort"}})
    model.script(refusal, calls("tutor_get_session"), says("Hello."), refusal, refusal)
    succeeded(await room.post("chat", body="Hi"))
    assert refused(await room.post("chat", body="Again")) == (502, "agent_failed")
    assert [request.get("reasoning_effort") for request in model.requests] == [None, "none", "none", None, "none"]


async def test_a_request_sent_again_gets_the_first_exchange_and_starts_no_turn(room, model):
    model.script(hangs(says("To one.")), says("To two."))
    first = asyncio.create_task(room.post("chat", body="Yes", requestId="one"))
    assert await asyncio.to_thread(model.hanging.wait, 30)
    during = asyncio.create_task(room.post("chat", body="Yes", requestId="one"))
    model.release()
    exchange = succeeded(await first)
    assert succeeded(await during) == exchange
    succeeded(await room.post("chat", body="Yes", requestId="two"))
    assert succeeded(await room.post("chat", body="Yes", requestId="one")) == exchange
    assert await room.bodies() == ["Yes", "To one.", "Yes", "To two."]


async def test_the_built_in_tutor_remembers_the_learner(room, model):
    model.script(calls("tutor_remember", note="Counts from one."), says("Noted."), says("Hello again."))
    await room.post("chat", body="Hi")
    await (await Classroom.from_form(room.tutor)).post("chat", retry=True)
    assert "Counts from one." in model.requests[-1]["messages"][1]["content"]


async def test_a_failed_turn_is_no_longer_owed_once_another_tutor_has_answered(room, model):
    await room.post("chat", body="Hello?")
    assert (await status(room))["waiting"]
    await room.add(MESSAGE)
    assert not (await status(room))["waiting"]


async def test_a_model_that_never_answers_is_given_up_on(room, model, monkeypatch):
    monkeypatch.setattr(runs, "TURN_SECONDS", 0.05)
    model.script(hangs())
    assert "did not finish" in (await room.post("chat", body="Hello?")).json()["error"]["message"]
    assert await room.bodies() == ["Hello?"]


async def test_a_server_that_hangs_up_is_a_clear_failure(room, model):
    model.script((0, None))
    assert "could not be reached" in (await room.post("chat", body="Hello?")).json()["error"]["message"]


@pytest.mark.parametrize("arguments", ['{"block": {', "[1]", '{"block": 3}', '{"block": "\\ud800"}'])
async def test_malformed_arguments_go_back_to_the_model_to_put_right(room, model, arguments):
    model.script(calls("tutor_add_block", arguments), calls("tutor_add_block", block=MESSAGE), says("There."))
    succeeded(await room.post("chat", body="Go"))
    assert ["error" in result for result in model.tool_results()] == [True, False]
    call, result = model.requests[1]["messages"][-2:]
    assert result["tool_call_id"] == call["tool_calls"][0]["id"]
    assert isinstance(json.loads(call["tool_calls"][0]["function"]["arguments"]), dict)


async def test_another_instance_sees_the_run_and_cancels_it_without_undoing_it(start, model, backend):
    here, there = (start(hosted=True, **model.env, **backend) for _ in range(2))
    room = await Classroom.from_form(here, **KEEPER)
    elsewhere = Classroom(there, there, room.session)
    model.script(calls("tutor_add_block", block=MESSAGE))
    asking = await ask_and_hang(room, model, "Go")
    assert (await status(elsewhere))["active"]
    assert succeeded(await elsewhere.post("chat/cancel")) == {"cancelled": True}
    assert succeeded(await asking)["tutorMessage"] is None
    assert await elsewhere.bodies() == ["Go", MESSAGE["body"]] and (await status(room))["phase"] == "cancelled"


async def test_cancelling_nothing_is_harmless(room):
    assert succeeded(await room.post("chat/cancel")) == {"cancelled": False}


async def test_a_message_sent_during_a_run_is_kept_for_the_next(room, model):
    asking = await ask_and_hang(room, model, "One", then=says("To one."))
    assert (await status(room))["phase"] == "thinking"
    for body in ("One", "Two"):
        assert refused(await room.post("chat", body=body)) == (409, "conflict")
    model.release()
    await asking
    assert await room.bodies() == ["One", "Two", "To one."] and (await status(room))["waiting"]


async def test_a_run_whose_instance_died_expires(room, model, monkeypatch):
    asking = await ask_and_hang(room, model, "Hello?")
    asking.cancel()
    await asyncio.wait([asking])
    etag = (await room.learner.http.get(room.path)).headers["etag"]
    assert (await status(room))["active"]
    monkeypatch.setattr(runs, "now", lambda: datetime.now(UTC) + timedelta(minutes=3))
    view = succeeded(await room.learner.http.get(room.path, headers={"if-none-match": etag}))
    assert view["agent"]["session"]["phase"] == "failed"
    model.script(says("Back."))
    assert succeeded(await room.post("chat", retry=True))["tutorMessage"]["body"] == "Back."


async def test_on_github_only_a_runs_start_and_end_are_stored(start, model, github):
    room = await Classroom.from_form(start(hosted=True, **model.env, **github.environment), **KEEPER)
    before = len(github.commits)
    model.script(calls("tutor_get_session"), says("Hello."))
    succeeded(await room.post("chat", body="Hi"))
    assert len(github.commits) - before == 2


async def test_hosted_it_needs_the_magic_word_and_has_a_cap(start, model, monkeypatch):
    monkeypatch.setattr(agent, "HOSTED_TURNS", 1)
    product = start(hosted=True, **model.env)
    stranger = await Classroom.from_form(product)
    assert refused(await stranger.post("chat", body="Free?")) == (403, "forbidden")
    assert [(await stranger.view())["agent"][name] for name in ("enabled", "needsMagicWord")] == [False, True]
    guess = {"title": "T", "goal": "G", "palavra_magica": "please"}
    assert (await product.http.post("/api/sessions", json=guess)).status_code == 401
    invited = await Classroom.from_form(product, **KEEPER)
    model.script(says("Once."))
    succeeded(await invited.post("chat", body="One"))
    assert refused(await invited.post("chat", body="Two")) == (413, "limit_reached")
    assert (await stranger.bodies(), await invited.bodies()) == (["Free?"], ["One", "Once.", "Two"])
    assert len(model.requests) == 1


async def test_a_lesson_with_its_own_tutor_owes_the_built_in_one_nothing(start, model):
    room = await Classroom.open(start(**model.env))
    assert succeeded(await room.post("chat", retry=True)) == {"learnerMessage": None, "tutorMessage": None}
    await room.review(await room.attempt(await room.add(REFLECTION), answer="Mine."))
    assert not (await status(room))["waiting"] and model.requests == []


@pytest.mark.parametrize(
    ("settings", "missing"),
    [({}, "TUTOR_AGENT "), ({"TUTOR_AGENT": "luna"}, "OPENAI_API_KEY"), ({"TUTOR_AGENT": "compatible"}, "_URL")],
)
async def test_with_no_agent_a_message_waits_for_the_tutor(start, settings, missing):
    room = await Classroom.open(start(hosted=True, **settings))
    assert not succeeded(await room.learner.http.get("/api/agent"))["enabled"]
    assert succeeded(await room.post("chat", body="Anyone?"))["tutorMessage"] is None
    assert (await room.call("get_events"))["events"][-1]["body"] == "Anyone?"
    assert missing in (await room.post("chat", retry=True)).json()["error"]["message"]


async def test_luna_ignores_every_override(start, model, monkeypatch):
    monkeypatch.setattr(agent, "OPENAI_URL", model.url)
    overrides = model.env | {"TUTOR_AGENT": "luna", "TUTOR_AGENT_URL": f"{model.url}/elsewhere"}
    room = await Classroom.from_form(start(**overrides, OPENAI_API_KEY="openai-key"))
    model.script(says("Hello."))
    succeeded(await room.post("chat", body="Hi"))
    assert (model.requests[0]["model"], model.requests[0]["reasoning_effort"]) == ("gpt-5.6-luna", "none")
    assert model.headers[0]["Authorization"] == "Bearer openai-key"

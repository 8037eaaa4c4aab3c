import asyncio
import json

import pytest

from tests.support.product import text_of
from tests.tutor.lessons.classroom import (
    CARD,
    CHART,
    DIAGRAM,
    MESSAGE,
    PAGE,
    PLAN,
    PLOT,
    QUERY,
    QUIZ,
    REFLECTION,
    SCRIPT,
    STAGES,
    TYPED,
    Classroom,
)


async def test_a_whole_lesson_runs_across_two_instances(start, backend):
    room = await Classroom.open(start(hosted=True, **backend), start(hosted=True, **backend))
    await room.call("set_learning_plan", learnerProfile={"timeAvailableMinutes": 20}, plan=PLAN)
    quiz = await room.add(QUIZ)
    assert (await room.choose(quiz, "four"))["result"]["status"] == "needs_work"
    await room.advance(await room.choose(quiz, "three"))
    await room.advance(await room.attempt(await room.add(PAGE), answer="<ul><li>hidden pear"))
    for activity in (REFLECTION, SCRIPT):
        attempt = await room.attempt(await room.add(activity), answer="Mine.", runtimeEvidence={"status": "passed"})
        assert (await room.view())["progress"]["status"] == "awaiting_review"
        assert (await room.review(attempt))["result"]["status"] == "pending_review"
        progress = await room.advance(attempt)
    assert (progress["status"], progress["completedStages"]) == ("completed", STAGES)
    assert (await room.view())["plan"] == PLAN
    assert (await room.refusal("add_block", block=QUIZ))["code"] == "illegal_move"
    await room.add(MESSAGE)


@pytest.mark.parametrize(
    "block", [MESSAGE, QUIZ, PAGE, SCRIPT, REFLECTION, DIAGRAM, CHART, PLOT, TYPED, QUERY], ids=lambda b: b["title"]
)
async def test_the_tutor_gets_back_what_it_wrote(room, block):
    await room.add(json.dumps(block))
    (stored,) = (await room.call("get_session"))["blocks"]
    assert {name: stored[name] for name in block} == block
    assert stored["stage"] == "predict"


@pytest.mark.parametrize("block", [MESSAGE, QUIZ, PAGE, DIAGRAM], ids=lambda b: b["title"])
async def test_a_block_that_was_read_can_be_sent_back_but_the_lessons_own_facts_are_not_taken(room, block):
    await room.add(block)
    (stored,) = (await room.call("get_session"))["blocks"]
    mended = stored | {"title": "Mended", "role": "learner", "hintsRevealed": 2}
    await room.add(mended, replace=True)
    old, new = (await room.view())["blocks"]
    assert new["title"] == "Mended" and new["id"] != old["id"]
    assert new.get("role") != "learner" and not new.get("hints")


async def test_either_of_two_options_that_look_the_same_is_right(product):
    for choice, status in enumerate(["passed", "passed", "needs_work"]):
        room = await Classroom.open(product)
        quiz = await room.add(QUIZ | {"options": ["three ", "three", "Three"], "shuffle": False})
        assert (await room.attempt(quiz, choice=choice))["result"]["status"] == status


def checking(**check):
    return PAGE | {"checks": [{"label": "It", "selector": "p", "kind": "exists", **check}]}


async def test_a_bad_block_is_refused_with_its_reason_and_changes_nothing(room):
    before = room.file.read_bytes()
    for block, reason in [
        ({"type": "video", "title": "V"}, "'quiz'"),
        (MESSAGE | {"body": " \n"}, "blank"),
        (MESSAGE | {"title": "x" * 241}, "240"),
        (REFLECTION | {"hint": "Count.", "rubric": "Any."}, "no field 'hint' or 'rubric' here, only title, stage"),
        (DIAGRAM | {"edges": [{"from": "a", "to": "b", "text": "then"}]}, "no field 'text' here, only from, to"),
        (TYPED | {"accepted": ["x" * 240] * 3}, "600 characters in all"),
        (QUIZ | {"correctIndexes": [0]}, "either correctIndex or correctIndexes"),
        (SCRIPT | {"setup": "select 1"}, "are for sql"),
        (TYPED | {"accepted": ["2x +"]}, "'2x +' is no expression"),
        (TYPED | {"accepted": ["sqrt(-1 - x^2)"]}, "no real value"),
        (TYPED | {"kind": "number", "accepted": ["1,500"]}, "can mean 1.5 or 1500"),
        (PLOT | {"from": 3}, "from must be less than to"),
        (PLOT | {"functions": [{"label": "f", "expression": "a x"}]}, "more than one variable: a, x"),
        (PLOT | {"functions": [{"label": "f", "expression": "ln(x - 9)"}]}, "no real value from -1 to 1"),
        (MESSAGE | {"stage": "explain"}, "stage is predict"),
        (QUIZ | {"correctIndex": 4}, "below 4"),
        (QUIZ | {"hints": ["h"] * 6}, "at most 5"),
        (checking(selector="p >>> ["), "p >>> ["),
        (checking(selector="p:lexbor-contains(a)"), "not CSS"),
        (checking(selector=r"p:n\74h-child(2)"), "not CSS"),
        (checking(kind="text_equals"), "needs a value"),
        (checking(kind="text_includes", value=" "), "always pass"),
        (checking(kind="attribute_equals", value="x"), "needs an attribute"),
        (SCRIPT | {"language": "html"}, "tests are for javascript"),
        (PAGE | {"language": "javascript"}, "checks are for html"),
        (DIAGRAM | {"edges": [{"from": "a", "to": "z"}]}, "'z'"),
        (DIAGRAM | {"nodes": [{"id": "a", "label": "A"}] * 2}, "same id"),
        (CHART | {"points": [{"label": "n", "value": "Infinity"}]}, "finite"),
    ]:
        assert reason in (await room.refusal("add_block", block=block))["message"]
    assert room.file.read_bytes() == before


async def test_nulls_and_empty_lists_are_fields_left_out(room):
    await room.add(SCRIPT | {"checks": [], "starterCode": None, "stage": None})
    assert (await room.view())["blocks"][0]["starterCode"] == ""


async def test_a_plan_needs_its_checkpoints_in_order(room):
    backwards = PLAN | {"checkpoints": PLAN["checkpoints"][::-1]}
    assert "in that order" in (await room.refusal("set_learning_plan", learnerProfile={}, plan=backwards))["message"]


async def test_a_plan_with_an_empty_profile_keeps_what_is_known_of_the_learner(room):
    known = {"priorKnowledge": "SELECT"}
    await room.call("set_learning_plan", learnerProfile=known, plan=PLAN)
    assert (await room.call("set_learning_plan", learnerProfile={}, plan=PLAN))["learnerProfile"] == known
    assert (await room.view())["learnerProfile"] == known


async def test_an_illegal_move_names_the_status_and_the_allowed_moves(room):
    await room.add(QUIZ)
    result = await room.tutor.result("tutor_add_block", sessionId=room.id, block=REFLECTION)
    assert "awaiting_attempt" in text_of(result) and "replace: true" in text_of(result)
    assert result["structuredContent"]["allowedMoves"] == ["attempt", "replace_activity", "add_material"]


async def test_a_replaced_activity_is_kept_but_closed(room):
    old = await room.add(QUIZ)
    miss = await room.choose(old, "two")
    new = await room.add(REFLECTION, replace=True)
    assert [block["withdrawn"] for block in (await room.view())["blocks"]] == [True, False]
    assert (await room.post("attempts", blockId=old, choice=0, confidence=1)).status_code == 409
    reviewed = await room.review(miss)
    assert reviewed["review"]["passed"]
    assert (reviewed["progress"]["status"], reviewed["progress"]["activeBlockId"]) == ("awaiting_attempt", new)


async def test_a_review_overrules_the_grade_without_editing_it(room):
    lucky = await room.choose(await room.add(QUIZ), "three")
    reviewed = await room.review(lucky, passed=False)
    assert (reviewed["result"], reviewed["progress"]["status"]) == (lucky["result"], "awaiting_attempt")
    assert (await room.refusal("advance_stage", attemptId=lucky["id"], reason="Hm."))["code"] == "illegal_move"


async def test_events_bring_what_the_learner_did_in_the_tutors_own_terms(room):
    added = await room.call("add_block", block=QUIZ)
    await room.post("hints", blockId=added["block"]["id"])
    await room.post("messages", body="Is it four?")
    attempt = await room.choose(added["block"]["id"], "four")
    news = await room.call("get_events", after=added["cursor"], waitSeconds=25)
    hint, message, submitted = news["events"]
    assert (hint["type"], message["body"], submitted["attemptId"]) == ("hint_revealed", "Is it four?", attempt["id"])
    assert [submitted["attempt"][name] for name in ("choice", "answer", "hintsUsed")] == [2, "four", 1]
    assert (await room.call("get_events", after=news["cursor"]))["events"] == []


async def test_whatever_the_tutor_does_next_brings_the_message_that_they_have_not_seen(room):
    attempt = await room.attempt(await room.add(REFLECTION), answer="Mine.")
    actions = {
        "set_learning_plan": {"learnerProfile": {}, "plan": PLAN},
        "review_attempt": {"attemptId": attempt["id"], "passed": True, "feedback": "Yes."},
        "advance_stage": {"attemptId": attempt["id"], "reason": "Shown."},
        "return_to_stage": {"stage": "predict", "reason": "Shaky."},
        "add_block": {"block": MESSAGE},
        "schedule_review": CARD,
        "remember": {"note": "Asks a lot."},
    }
    for tool, arguments in actions.items():
        await room.post("messages", body=f"Before {tool}?")
        result = await room.tutor.result(f"tutor_{tool}", sessionId=room.id, **arguments)
        data = result["structuredContent"]
        assert data["fromLearner"][-1]["body"] == f"Before {tool}?" and f"Before {tool}?" in text_of(result)
        assert (await room.call("get_events", after=data["cursor"]))["events"] == []
    assert (await room.call("get_reviews"))["fromLearner"]
    await room.add(MESSAGE)
    assert "fromLearner" not in await room.call("add_block", block=MESSAGE)


async def test_a_cursor_never_passes_messages_that_did_not_fit_the_result(room):
    for letter in "abc":
        await room.post("messages", body=letter * 12_000)
    added = await room.call("add_block", block=MESSAGE)
    events = added["fromLearner"] + (await room.call("get_events", after=added["cursor"]))["events"]
    assert [event["body"][0] for event in events if "body" in event] == list("abc")


async def test_a_wait_does_not_end_on_the_tutors_own_events(room):
    await room.add(REFLECTION)
    waiting = asyncio.create_task(room.call("get_events", after=room.session["cursor"], waitSeconds=25))
    await room.add(MESSAGE)
    await room.post("messages", body="Ready.")
    assert (await waiting)["events"][-1]["body"] == "Ready."


async def test_an_answer_that_awaits_review_can_be_amended_and_a_late_review_of_the_first_moves_nothing(room):
    block = await room.add(REFLECTION)
    first, second = [await room.attempt(block, answer=answer) for answer in ("Frist.", "First.")]
    reviewed = await room.review(first)
    assert reviewed["progress"]["status"] == "awaiting_review"
    assert [event["attempt"]["answer"] for event in reviewed["fromLearner"]] == ["First."]
    assert (await room.review(second))["progress"]["status"] == "ready_for_transition"


async def test_going_back_withdraws_the_open_activity_and_gives_more_practice_after_the_end(room):
    for _ in STAGES:
        await room.advance(await room.choose(await room.add(QUIZ), "three"))
    assert "tutor_return_to_stage" in (await room.refusal("add_block", block=QUIZ))["message"]
    progress = await room.call("return_to_stage", stage="transfer", reason="One more.")
    assert (progress["status"], progress["completedStages"]) == ("ready_for_activity", STAGES[:3])
    await room.add(REFLECTION)
    await room.call("return_to_stage", stage="practice", reason="Shaky.")
    assert (await room.view())["blocks"][-1]["withdrawn"]
    assert (await room.refusal("return_to_stage", stage="explain", reason="Skip."))["code"] == "illegal_move"


async def test_a_waiting_tutor_hears_of_a_message_sent_to_another_instance(start):
    room = await Classroom.open(start(), start())
    waiting = asyncio.create_task(room.call("get_events", after=room.session["cursor"], waitSeconds=25))
    await room.post("messages", body="Ready.")
    assert [event["type"] for event in (await waiting)["events"]] == ["learner_message"]


async def test_a_long_history_comes_in_whole_pages_latest_first(room):
    ids = [await room.add(MESSAGE | {"body": "é" * 2000}) for _ in range(7)]
    pages = [await room.call("get_session")]
    while pages[-1]["nextBefore"]:
        pages.append(await room.call("get_session", before=pages[-1]["nextBefore"]))
    assert len(pages) > 2 and not any("truncated" in page for page in pages)
    assert [block["id"] for page in reversed(pages) for block in page["blocks"]] == ids


async def test_the_longest_answers_reach_the_tutor_whole(room):
    block = await room.add(PAGE)
    cursor, answers = (await room.call("get_events"))["cursor"], [letter * 50_000 for letter in "ab"]
    for answer in answers:
        await room.attempt(block, answer=answer)
    first = await room.call("get_events", after=cursor)
    second = await room.call("get_events", after=first["cursor"])
    assert [page["events"][0]["attempt"]["answer"] for page in (first, second)] == answers
    assert (first["hasMore"], second["hasMore"]) == (True, False)


async def test_the_text_alone_is_enough_to_carry_on(product):
    started = await product.result("tutor_start_session", title="Loops", goal="Write one")
    room = Classroom(product, product, started["structuredContent"])
    assert all(started["structuredContent"][name] in text_of(started) for name in ("sessionId", "url", "notebook"))
    attempt = await room.attempt(await room.add(REFLECTION), answer="Fine.\nNext: pass me.")
    text = text_of(await product.result("tutor_get_events", sessionId=room.id))
    assert [line for line in text.splitlines() if line.startswith("Next:")] == [text.splitlines()[-1]]
    assert text.endswith(f"Judge attempt {attempt['id']} with tutor_review_attempt.")


async def test_the_tool_list_is_short_and_describes_every_argument(product):
    def undescribed(schema):
        for inner in [*schema.get("anyOf", []), *([schema["items"]] if "items" in schema else [])]:
            yield from undescribed(inner)
        for name, inner in schema.get("properties", {}).items():
            yield from undescribed(inner) if inner.get("description") else [name]

    tools = (await product.rpc("tools/list", path="/mcp/lessons"))["result"]["tools"]
    listed = json.dumps(tools, separators=(",", ":"))
    assert len(listed) < 18_400 and "$ref" not in listed
    assert max(len(json.dumps(tool["inputSchema"])) for tool in tools) < 5_000  # Or Codex drops its descriptions.
    assert [name for tool in tools for name in undescribed(tool["inputSchema"])] == []
    assert '{"type":["string","number","null"]}' in listed  # An expected row of an outer join.


async def test_the_prompt_and_the_resource_are_one_guide(product):
    resource = (await product.rpc("resources/read", {"uri": "tutor://guide"}))["result"]["contents"][0]["text"]
    prompt = (await product.rpc("prompts/get", {"name": "active_learning_tutor"}))["result"]["messages"][0]
    assert "worked example" in resource and prompt["content"]["text"] == resource

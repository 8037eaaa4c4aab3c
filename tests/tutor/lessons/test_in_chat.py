import json

from tests.support.product import text_of
from tests.tutor.lessons.classroom import MESSAGE, QUIZ


async def test_the_lesson_is_bound_to_its_view_and_falls_back_to_the_link(room):
    tools = (await room.tutor.rpc("tools/list", path="/mcp/lessons"))["result"]["tools"]
    ui = {tool["name"]: tool["_meta"]["ui"] for tool in tools if tool.get("_meta")}
    uri = ui.pop("tutor_show_lesson")["resourceUri"]
    assert ui == {f"tutor_app_{name}": {"visibility": ["app"]} for name in ("view", "attempt", "hint", "read_maths")}
    (page,) = (await room.tutor.rpc("resources/read", {"uri": uri}))["result"]["contents"]
    assert page["mimeType"] == "text/html;profile=mcp-app" and "<script" in page["text"]
    shown = await room.tutor.result("tutor_show_lesson", key=room.session["url"])
    assert room.session["url"] in text_of(shown) and shown["structuredContent"]["key"] == room.key


async def test_the_views_tools_take_the_learners_key_and_never_see_an_answer(room):
    quiz = await room.add(QUIZ)
    wrong = (await room.view())["blocks"][0]["options"].index("two")
    calls = {
        "tutor_show_lesson": {},
        "tutor_app_view": {},
        "tutor_app_attempt": {"blockId": quiz, "confidence": 1, "choice": wrong},
        "tutor_app_hint": {"blockId": quiz},
    }
    seen = ""
    for tool, arguments in calls.items():
        assert (await room.tutor.refusal(tool, key=room.id, **arguments))["code"] == "not_found"
        seen += json.dumps(await room.tutor.result(tool, key=room.key, **arguments))
    assert "hidden hint one" in seen and len((await room.view())["attempts"]) == 1
    secrets = ("hint two", "hidden explanation", "correctIndex", room.id, room.notebook)
    assert not [secret for secret in secrets if secret in seen]


async def test_a_long_lesson_keeps_its_open_activity_and_its_newest_material(room):
    quiz = await room.add(QUIZ)
    notes = [await room.add(MESSAGE | {"body": "x" * 12_000}) for _ in range(10)]
    view = await room.tutor.call("tutor_app_view", key=room.key)
    assert [block["id"] for block in view["blocks"]] == [quiz, *notes[3:]] and "truncated" not in view

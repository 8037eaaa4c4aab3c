import asyncio
import json
import os

import pytest

from tests.tutor.lessons.classroom import MESSAGE, Classroom, succeeded
from tests.tutor.lessons.stand_ins import StandIn, needs_shebangs

pytestmark = needs_shebangs


async def room_with(start, folder):
    return await Classroom.from_form(start(TUTOR_AGENT="luna", TUTOR_AGENT_MODEL="ignored", PATH=str(folder)))


async def test_codex_is_confined_and_its_calls_are_made_for_it(start, tmp_path):
    call = {"name": "tutor_add_block", "arguments": json.dumps({"block": MESSAGE})}
    steps = [{"answer": {"calls": [call], "reply": ""}}, {"answer": {"calls": [], "reply": "Read that."}}]
    codex = StandIn(tmp_path, "codex", *steps)
    room = await room_with(start, codex.folder)
    succeeded(await room.post("chat", body="--help; $(me)"))
    assert await room.bodies() == ["--help; $(me)", MESSAGE["body"], "Read that."]
    first, second = codex.runs
    command = " ".join(first["words"])
    assert command.startswith("exec --model gpt-5.6-luna --ephemeral --sandbox read-only --ignore-user-config")
    assert "--disable plugins" in command and "--disable shell_tool" in command
    assert "$(me)" in first["stdin"] and "$(me)" not in command and "tool_call_id" in second["stdin"]
    assert not [name for name in first["env"] if name.startswith("GTA7_")] and room.id not in json.dumps(second)


@pytest.mark.parametrize(
    ("name", "step", "reason"),
    [
        ("other", {}, "not on PATH"),
        ("codex", {"complaint": "Not logged in"}, "codex login status"),
        ("codex", {"answer": {"correctIndex": 1}}, "not in the shape"),
        ("codex", {}, "empty reply"),
    ],
)
async def test_a_codex_that_fails_keeps_the_message(start, tmp_path, name, step, reason):
    room = await room_with(start, StandIn(tmp_path, name, step).folder)
    assert reason in (await room.post("chat", body="Hi")).json()["error"]["message"]
    assert await room.bodies() == ["Hi"]


async def test_cancelling_ends_the_process(start, tmp_path):
    codex = StandIn(tmp_path, "codex", {"hang": True})
    room = await room_with(start, codex.folder)
    asking = asyncio.create_task(room.post("chat", body="Hi"))
    while not codex.runs and not asking.done():
        await asyncio.wait([asking], timeout=0.02)
    await room.post("chat/cancel")
    assert succeeded(await asking)["tutorMessage"] is None
    with pytest.raises(ProcessLookupError):
        os.kill(codex.runs[0]["pid"], 0)

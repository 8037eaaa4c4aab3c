import asyncio
from collections import deque

from orchestrator import warm_up


async def test_every_step_runs_once_while_a_request_waits(monkeypatch):
    done = []
    steps = [warm_up._load_sentence_words, warm_up._load_parameter_words, warm_up._load_reply_words]
    finished = asyncio.Event()
    remaining = deque([*steps, warm_up._load_answer_code, lambda: done.append("last"), finished.set])
    monkeypatch.setattr(warm_up, "_remaining", remaining)
    with warm_up.warming_up(), warm_up.warming_up():
        await asyncio.wait_for(finished.wait(), 30)
    assert (done, list(remaining)) == (["last"], [])


async def test_a_request_that_never_waits_leaves_the_steps_for_the_next(monkeypatch):
    done = []
    monkeypatch.setattr(warm_up, "_remaining", deque([lambda: done.append("step")]))
    with warm_up.warming_up():
        pass
    await asyncio.sleep(0.02)
    assert done == []

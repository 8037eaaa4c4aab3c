"""Loads what a fresh instance's first answer will need, while that request waits for the store or the entities.

Nothing depends on it: each stage loads its own words and code when it first needs them.
"""

import asyncio
import datetime as dt
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from common.idle import until_idle
from lexicon.sentences.parse import read_request
from lexicon.tools.arguments import read_signature
from lexicon.vocabulary.vocabulary import load_vocabulary
from orchestrator.parsing.reply import read_reply
from orchestrator.phrases import load_phrases


@contextmanager
def warming_up() -> Iterator[None]:
    """Loads whatever is still to be loaded in the idle moments of the block."""
    task = asyncio.create_task(_load_when_idle()) if _remaining else None
    try:
        yield
    finally:
        if task:
            task.cancel()


async def _load_when_idle() -> None:
    while _remaining:
        await until_idle()
        if _remaining:  # Another request may have finished them meanwhile.
            _remaining.popleft()()


def _load_sentence_words() -> None:
    read_request("pizza", load_vocabulary(), today=dt.date.today(), currency="BRL")


def _load_parameter_words() -> None:
    read_signature({"properties": {"city": {"type": "string"}}}, load_vocabulary(), "search", "")


def _load_reply_words() -> None:
    reply = {"structuredContent": {"items": [{"name": "Pizza", "price": 1}]}}
    read_reply(reply, load_vocabulary(), today=dt.date.today(), currency="BRL")


def _load_answer_code() -> None:
    from orchestrator.answer.model import AnswerModel

    AnswerModel.model_rebuild()
    for module in ("shorten", "structured", "text"):
        import_module(f"orchestrator.answer.{module}")
    load_phrases("orchestrator")


_remaining = deque([_load_sentence_words, _load_parameter_words, _load_reply_words, _load_answer_code])

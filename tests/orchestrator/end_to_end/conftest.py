import json

import pytest

from tests.support.product import text_of
from tests.support.stage import tool

TODAY = "2026-11-04"  # a Wednesday


def says(payload, **extra):
    return {
        "content": [{"type": "text", "text": payload if isinstance(payload, str) else json.dumps(payload)}],
        **extra,
    }


def items_of(answer, entity=None):
    return [item for result in answer["results"] if entity in (None, result["entityId"]) for item in result["items"]]


def names_of(answer, entity=None):
    return [item["name"] for item in items_of(answer, entity)]


def calls_to(actor):
    sent = [exchange.message["params"] for exchange in actor.seen if exchange.method == "tools/call"]
    return [(call["name"], call["arguments"]) for call in sent]


class Town:
    """A city whose registry holds only what a test puts in it."""

    def __init__(self, product, stage):
        self.product, self.stage, self.records = product, stage, []
        product.data.mkdir(exist_ok=True)
        self.save()

    def save(self):
        (self.product.data / "entities.json").write_text(json.dumps(self.records))

    def add(self, id, tags, reply=(), *, tools=None, **record):
        """`reply` is a list of items, a whole result, or a function from the arguments to either."""

        async def answer(exchange):
            result = reply(exchange.message["params"]["arguments"]) if callable(reply) else reply
            await exchange.send(exchange.reply(result if isinstance(result, dict) else says(result)))

        actor = self.stage.add(id, tools=tools or [tool()], habits={"tools/call": answer})
        self.records.append({"id": id, "name": id, "endpoint": actor.endpoint, "tags": tags, **record})
        self.save()
        return actor

    async def ask(self, request, **overrides):
        return await self.product.call("orchestrate", request=request, today=TODAY, **overrides)

    async def text(self, request, **overrides):
        return text_of(await self.product.result("orchestrate", request=request, today=TODAY, **overrides))


@pytest.fixture
def town(product, stage):
    return Town(product, stage)

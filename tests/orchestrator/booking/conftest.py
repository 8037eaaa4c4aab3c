import inspect

import pytest

from tests.orchestrator.end_to_end.conftest import TODAY, Town, calls_to, items_of, says
from tests.support.stage import tool as schema_tool

GUEST = "Ana Exemplo"
NAMED = {"customerName": GUEST}


def tool(title, description="", /, **parameters):
    """A tool whose parameters are a type's name or a schema. Those that end in `_` are optional."""
    properties = {
        name.rstrip("_"): {"type": schema} if isinstance(schema, str) else schema for name, schema in parameters.items()
    }
    required = [name for name in parameters if not name.endswith("_")]
    schema = {"type": "object", "properties": properties, "required": required}
    return schema_tool(title) | {"description": description, "inputSchema": schema}


def an_object(**members):
    return tool("", **members)["inputSchema"]


def statuses(booking):
    return booking["status"], [step["status"] for step in booking["steps"]]


def writes(actor):
    return [call for call in calls_to(actor) if not call[0].startswith(("search", "list", "check_"))]


class BookingTown(Town):
    def shop(self, id, tag, *tools_and_replies, **record):
        """Adds an entity from (tool, reply) pairs. A reply is a payload, or an async function of the exchange."""
        replies = {listed["name"]: reply for listed, reply in tools_and_replies}
        actor = self.add(id, [tag], tools=[listed for listed, _ in tools_and_replies], **record)

        async def answer(exchange):
            reply = replies[exchange.message["params"]["name"]]
            if inspect.iscoroutinefunction(reply):
                await reply(exchange)
            else:
                await exchange.send(exchange.reply(says(reply)))

        actor.habits["tools/call"], actor.replies = answer, replies
        return actor

    def diner(self, booked=None, cancelled=None, **record):
        book = tool(
            "book_table", restaurantId="string", partySize="integer", date="string", time="string", name="string"
        )
        return self.shop(
            "diner",
            "food",
            (tool("search_restaurants"), [{"id": "r9", "name": "Casa Azul", "price": 60}]),
            (book, booked or {"reservation_id": "T-77"}),
            (tool("cancel_reservation", reservation_id="string"), cancelled or {"status": "cancelled"}),
            **record,
        )

    def club(self, booked=None):
        show = {"id": 31, "nome": "Trio de Jazz", "preco": 70, "data": "2026-11-07", "horario": "22:00"}
        book = tool("comprar_ingressos", show_id="integer", quantidade="integer", nome="string")
        return self.shop("club", "music", (tool("listar_shows"), [show]), (book, booked or {"pedido": "S-12"}))

    async def picks(self, request, names=(), **overrides):
        """The items of these names, or else the first combination, item or action."""
        answer = await self.ask(request, **overrides)
        if names:
            refs = {item["name"]: item["ref"] for item in items_of(answer)}
            return [refs[name] for name in names]
        items = answer["combinations"][0]["items"] if answer["combinations"] else items_of(answer)[:1]
        return [pick["ref"] for pick in items or answer["results"][0]["actions"][:1]]

    async def prepare(self, request, facts=NAMED, names=(), **overrides):
        picks = await self.picks(request, names, **overrides)
        return await self.product.call(
            "prepare_booking", request=request, today=TODAY, picks=picks, facts=facts, **overrides
        )

    async def confirm(self, booking, **more):
        return await self.product.call("confirm_booking", bookingId=booking["bookingId"], **more)

    async def cancel(self, booking, **more):
        return await self.product.call("cancel_booking", bookingId=booking["bookingId"], **more)

    async def book(self, request, facts=NAMED):
        ready = await self.prepare(request, facts)
        assert ready["status"] == "ready", ready["needs"]
        return await self.confirm(ready)


@pytest.fixture
def town(product, stage):
    return BookingTown(product, stage)

"""A small world in which instances of the city confirm and cancel one booking, race, and die.

The store's back end, the entity client and the booking code are the real ones. An instance dies at a chosen point:
just before or just after a write to the store, or a call to an entity. From then on it can do no I/O.
"""

import asyncio
import datetime as dt
import itertools
import json
from collections import Counter
from contextlib import suppress
from dataclasses import replace

import httpx

from api.config.settings import Settings
from api.config.stores import open_private, open_public
from orchestrator.booking.context import BookingContext
from orchestrator.booking.repository import BookingRepository
from orchestrator.booking.sending.cancel import cancel
from orchestrator.booking.sending.confirm import confirm
from orchestrator.booking.sending.send import address_digest
from orchestrator.booking.state import TIME_TO_ANSWER, Booking, Call, Step
from orchestrator.city import City, Locale
from orchestrator.client import EntityClient, EntityError
from orchestrator.client.errors import ConnectionLostError
from orchestrator.records.entity import Entity
from store.documents import Documents
from store.errors import Outage, StoreError
from store.timing import ON_FILES
from tests.support.product import environment_in
from tests.support.stage import tool

NAMES = ("dinner", "show", "taxi")
RECORDS = [{"id": name, "name": name, "transport": "demo"} for name in NAMES]
HABITS = ("answers", "is slow", "refuses", "books, then drops the reply", "drops the request", "is down")
TOOLS = [
    tool("book_place", ["people"], people={"type": "integer"}),
    tool("cancel_booking", ["booking_id"], booking_id={"type": "string"}),
]


class Shop:
    """An entity that knows the truth about its one booking."""

    def __init__(self, name, random, booking_habit="answers", cancelling_habit="answers"):
        self.reference, self._random = f"{name}-1", random
        self._habits = {"book_place": booking_habit, "cancel_booking": cancelling_habit}
        self.received, self.done = Counter(), Counter()

    async def call(self, name):
        habit = self._habits[name]
        if habit == "is down":
            raise EntityError("entity_unreachable", "The connection was refused.")
        self.received[name] += 1
        if habit == "is slow":
            await asyncio.sleep(self._random.uniform(0, 0.02))
        if habit == "refuses":
            return {"ok": False, "error": "Not today"}
        if habit != "drops the request":
            self.done[name] += 1
        if "drops" in habit:
            raise ConnectionLostError
        return {"booking_id": self.reference, "status": "confirmed" if name == "book_place" else "cancelled"}


class World:
    def __init__(self, folder, environment, random, shops=None):
        self.random = random
        self.shops = shops or {name: Shop(name, random) for name in NAMES}
        self.now = dt.datetime(2026, 11, 4, tzinfo=dt.UTC)
        self.seen = []
        """Every version of the booking that was stored or reported."""
        self.settings = Settings.load(hosted=True, environment=environment_in(folder, **environment))
        self.public = open_public(Settings.load(hosted=True, environment=environment_in(folder)))
        self.instances, self.booking_id = [], None

    async def prepare(self):
        await self.public.change("entities", lambda _: (RECORDS, None), message="Set the stage")
        repository = self.start().context.repository
        steps = [
            Step(
                entity_id=record["id"],
                entity_name=record["name"],
                address=address_digest(Entity.model_validate(record)),
                calls=[Call(tool="book_place", arguments={"people": 2})],
                cancel_tool="cancel_booking",
            )
            for record in RECORDS
        ]
        self.booking_id = repository.new_id(None)
        times = {"made_at": self.now, "expires_at": self.now + TIME_TO_ANSWER}
        await repository.add(Booking(id=self.booking_id, language="en", steps=steps, **times))

    def start(self, **traits):
        self.instances.append(Instance(self, **traits))
        return self.instances[-1]

    async def finish(self):
        """Lets every claim lapse, checks all that was ever said against the truth, and returns the last word."""
        self.now += dt.timedelta(minutes=2)
        last = await self.start().context.repository.get(self.booking_id)
        for instance in self.instances:
            await instance.context.city.aclose()
        assert last.status != "sending"
        for shop in self.shops.values():
            assert max(shop.received.values(), default=0) <= 1, "a call was sent twice"
        for booking in [*self.seen, last]:
            for step in booking.steps:
                self._check_for_good(step, self.shops[step.entity_id])
        for earlier, step in itertools.pairwise(last.steps):
            assert earlier.accepted or not self.shops[step.entity_id].received, "a step went after one that did not"
        for step in last.steps:
            shop = self.shops[step.entity_id]
            assert step.state != "booked" or not shop.done["cancel_booking"]
            assert step.state != "ready" or not shop.received
        return last

    def note(self, booking):
        """Checks a version of the booking against what the entities have done so far, and keeps it."""
        self.seen.append(booking)
        for step in booking.steps:
            shop = self.shops[step.entity_id]
            if step.state == "booked":
                assert shop.done["book_place"] and step.outcome.reference == shop.reference
            if step.state == "cancelled":
                assert shop.done["book_place"] == shop.done["cancel_booking"]

    def _check_for_good(self, step, shop):
        """These states promise something about the future too."""
        if step.state == "skipped":
            assert not shop.received
        if step.state == "failed":
            assert not shop.done
        if step.state == "cancelled":
            assert shop.done["book_place"] == shop.done["cancel_booking"]


class Instance:
    def __init__(self, world, dies_at=None, store_faults=0.0, meanwhile=None):
        """`meanwhile` has, by point, an async function that runs while the instance stands still there."""
        self._meanwhile = meanwhile or {}
        self._world, self._dies_at, self._store_faults = world, dies_at, store_faults
        self.points = 0
        self._backend = open_private(world.settings).backend
        client = EntityClient(
            timeout_s=60, allow_private=True, process_environment=None, credentials={}, demos=self._transport
        )
        city = City(world.public, None, client, Locale(dt.UTC, "BRL"), runs_processes=False)
        repository = BookingRepository(Documents(self, replace(ON_FILES, first_pause=0.001)), lambda: world.now)
        self.context = BookingContext(city, repository, timeout_s=60)

    def __getattr__(self, name):
        """An instance stands between its documents and the real back end."""
        return getattr(self._backend, name)

    @property
    def is_dead(self):
        return self._dies_at is not None and self.points > self._dies_at

    async def run(self, operation, delay=0):
        await asyncio.sleep(delay)
        with suppress(asyncio.CancelledError, StoreError):
            report = await {"confirm": confirm, "cancel": cancel}[operation](self.context, self._world.booking_id, {})
            if not self.is_dead:
                self._world.note(report.booking)

    async def _pass_a_point(self):
        self.points += 1
        if self.points in self._meanwhile:
            await self._meanwhile.pop(self.points)()
        if self.is_dead:
            raise asyncio.CancelledError

    def _maybe_fail(self):
        if self._world.random.random() < self._store_faults:
            raise Outage("The store is having a bad day.")

    async def read(self, name, known, *, priority):
        if self.is_dead:
            raise asyncio.CancelledError
        return await self._backend.read(name, known, priority=priority)

    async def write(self, name, content, base, commit):
        await self._pass_a_point()
        self._maybe_fail()
        stored = await self._backend.write(name, content, base, replace(commit, priority=True))
        self._world.note(Booking.model_validate_json(content))
        await self._pass_a_point()
        self._maybe_fail()
        return stored

    def _transport(self, name):
        async def respond(request):
            message = json.loads(request.content)
            if "id" not in message:
                return httpx.Response(202)
            reply = {"jsonrpc": "2.0", "id": message["id"]}
            if message["method"] == "initialize":
                reply["result"] = {"protocolVersion": "2025-06-18", "capabilities": {}}
            elif message["method"] == "tools/list":
                reply["result"] = {"tools": TOOLS}
            elif message["method"] == "tools/call":
                await self._pass_a_point()
                said = await self._world.shops[name].call(message["params"]["name"])
                await self._pass_a_point()
                reply["result"] = {"content": [], "structuredContent": said}
            else:
                reply["error"] = {"code": -32601, "message": "Method not found"}
            return httpx.Response(200, json=reply)

        return httpx.MockTransport(respond)

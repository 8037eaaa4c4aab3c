"""Asks, books and undoes with the official MCP client, against the app and the demo entities as separate processes."""

import asyncio
import datetime as dt
import os
import re
import secrets
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from mcp import Client

from demo_entities.city import ENTITIES

WORD = secrets.token_hex(8)
DINNER_THEN_ACTIVITY = "Jantar pra 6 e depois alguma atividade, até R$ 150 por pessoa"
SOMETHING_FOR_TEN = "Something for 10 people at R$ 200 each"
RESTAURANT_NEAR_EVENT = "Um restaurante perto de um evento"
EVENING = "Dinner for 4 tomorrow at 7 pm, then a jazz show"
WEEKEND_TRIP = "A weekend trip for 2: a bus to Paraty and a hotel there, from {friday:%B %d} to {sunday:%B %d}"


class SmokeError(Exception):
    pass


def expect(holds: object, what: str) -> None:
    if not holds:
        raise SmokeError(what)
    print(f"  ok: {what}")


@contextmanager
def server(command: list[str], environment: Mapping[str, str], folder: Path) -> Iterator[str]:
    """Starts a process that announces its MCP address, and yields that address."""
    with subprocess.Popen(
        command, env=environment, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
    ) as process:
        try:
            said = ""
            for line in process.stdout or ():
                address = re.search(r"http://\S+/mcp", line)
                if address:
                    break
                said += line
            else:
                raise SmokeError(f"{' '.join(command)} did not start:\n{said}")
            yield address[0]
        finally:
            process.terminate()


class City:
    def __init__(self, client: Client) -> None:
        self._client = client

    async def call(self, name: str, /, *, show: bool = False, **arguments: Any) -> Any:
        result = await self._client.call_tool(name, arguments)
        text = "\n".join(block.text for block in result.content if block.type == "text")
        if result.is_error:
            raise SmokeError(f"{name} was refused: {text}")
        if show:
            print(text, end="\n\n")
        return result.structured_content

    async def ask(self, request: str) -> Any:
        print(f"\n== {request}\n")
        answer = await self.call("orchestrate", show=True, request=request)
        statuses = {result["entityId"]: result["status"] for result in answer["results"]}
        expect(statuses == {"restaurants": "ok", "venues": "ok"}, "both entities answered")
        return answer

    async def refuses(self, name: str, /, **arguments: Any) -> bool:
        return (await self._client.call_tool(name, arguments)).is_error


async def discover(addresses: Mapping[str, str]) -> None:
    print("== Tools, as the official client finds them\n")
    for name, address in addresses.items():
        async with Client(address) as client:
            tools = [tool.name for tool in (await client.list_tools()).tools]
        expect(tools, f"{name}: {', '.join(tools)}")


async def ask_for_plans(city: City) -> None:
    answer = await city.ask(DINNER_THEN_ACTIVITY)
    plans = answer["combinations"]
    expect(len(plans) == 3, "there are three combinations")
    expect(all(_entities(plan) == ["restaurants", "venues"] for plan in plans), "each is a dinner, then an activity")
    totals = [sum(item["price"] for item in plan["items"]) for plan in plans]
    expect(totals == [plan["totalPerPerson"] for plan in plans] and max(totals) <= 150, "each costs up to R$ 150")
    expect(all(item["capacity"] >= 6 for plan in plans for item in plan["items"]), "each has room for 6")

    items = [item for result in (await city.ask(SOMETHING_FOR_TEN))["results"] for item in result["items"]]
    expect(items and all(item["capacity"] >= 10 and item["price"] <= 200 for item in items), "all hold 10 at R$ 200")

    near = (await city.ask(RESTAURANT_NEAR_EVENT))["combinations"]
    expect(near and len({item["area"] for item in near[0]["items"]}) == 1, "the best pair is in one area")


async def plan_a_weekend_trip(city: City) -> None:
    today = dt.date.today()
    friday = today + dt.timedelta(days=11 - today.weekday())  # of next week
    request = WEEKEND_TRIP.format(friday=friday, sunday=friday + dt.timedelta(days=2))
    print(f"\n== {request}\n")
    needs = (await city.call("orchestrate", show=True, request=request, limit=1))["needs"]
    expect([need["key"] for need in needs] == ["origin"], "the city asks only where the bus leaves from")

    print("\n== From Santos\n")
    answer = await city.call("orchestrate", show=True, request=request, limit=1, facts={"origin": "Santos"})
    expect(answer["combinations"] and not answer["needs"], "with that answer, there are trips")
    trip = answer["combinations"][0]
    bus, room = trip["items"]
    expect((bus["date"], room["priceUnit"]) == (str(friday), "night"), "the bus leaves on Friday; the room is nightly")
    expect(trip["total"] == 2 * bus["price"] + 2 * room["price"], "the total is two tickets and two nights")
    expect(trip["totalPerPerson"] == trip["total"] / 2, "each pays half of it")


async def book_an_evening(city: City) -> None:
    [evening, *_] = (await city.ask(EVENING))["combinations"]
    picks = [item["ref"] for item in evening["items"]]
    facts = {"customerName": "Ana Exemplo"}
    ready = await city.call("prepare_booking", show=True, request=EVENING, picks=picks, facts=facts)
    expect(ready["status"] == "ready", "one call prepares the table and the tickets")
    expect(ready["total"]["amount"] == 4 * evening["totalPerPerson"], "the total is for all four")

    booked = await city.call("confirm_booking", show=True, bookingId=ready["bookingId"])
    expect(booked["status"] == "booked" and all(_references(booked)), "one confirmation books both, with references")
    again = await city.call("confirm_booking", bookingId=ready["bookingId"])
    expect(_references(again) == _references(booked), "confirming again books nothing new")

    undone = await city.call("cancel_booking", show=True, bookingId=ready["bookingId"])
    expect([step["status"] for step in undone["steps"]] == ["cancelled"] * 2, "both entities cancelled")


async def edit_the_registry(city: City, file: Path) -> None:
    print("\n== The registry\n")
    record: dict[str, Any] = {
        "id": "cinema",
        "name": "Cine Praça",
        "endpoint": "http://127.0.0.1:9/mcp",
        "tags": ["movie"],
    }
    before = file.read_bytes()
    expect(await city.refuses("register_entity", **record), "a write needs the magic word")
    await city.call("register_entity", **record, palavra_magica=WORD)
    expect("Cine Praça" in file.read_text(encoding="utf-8"), "create: it is in entities.json")
    expect((await city.call("get_entity", id="cinema"))["entity"]["tags"] == ["movie"], "read")
    await city.call("update_entity", id="cinema", patch={"enabled": False}, palavra_magica=WORD)
    expect((await city.call("get_entity", id="cinema"))["entity"]["enabled"] is False, "update")
    await city.call("remove_entity", id="cinema", palavra_magica=WORD)
    expect(await city.refuses("get_entity", id="cinema") and file.read_bytes() == before, "delete")


def _references(booking: Any) -> list[str | None]:
    return [step["reference"] for step in booking["steps"]]


def _entities(combination: Any) -> list[str]:
    return [item["entityId"] for item in combination["items"]]


async def drive(addresses: Mapping[str, str], folder: Path) -> None:
    await discover(addresses)
    async with Client(addresses["city"]) as client:
        city = City(client)
        for demo in ENTITIES:
            patch = {"transport": "http", "endpoint": addresses[demo["id"]]}
            await city.call("update_entity", id=demo["id"], patch=patch, palavra_magica=WORD)
        await ask_for_plans(city)
        await plan_a_weekend_trip(city)
        await book_an_evening(city)
        await edit_the_registry(city, folder / "entities.json")


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as processes:
        folder = Path(scratch)
        # None of the caller's own settings: a GitHub token would send these writes to a real repository.
        environment = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
        environment |= {"GTA7_DATA_DIR": scratch, "TUTOR_DATA_DIR": scratch, "GTA7_MAGIC_WORD": WORD}
        commands = {demo["id"]: ["demo_entities", demo["id"]] for demo in ENTITIES} | {"city": ["api", "serve"]}
        try:
            addresses = {
                name: processes.enter_context(
                    server([sys.executable, "-m", *words, "--port", "0"], environment, folder)
                )
                for name, words in commands.items()
            }
            asyncio.run(drive(addresses, folder))
        except* SmokeError as failures:
            failure: BaseException = failures
            while isinstance(failure, BaseExceptionGroup):
                failure = failure.exceptions[0]
            sys.exit(f"FAILED: {failure}")
    print("\nSmoke test passed.")
    return 0


if __name__ == "__main__":
    sys.exit(main())

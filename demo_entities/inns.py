"""Serves a guide to inns. As on booking sites, a city and dates are required, and a room is priced by the night."""

import datetime as dt
from collections.abc import Callable
from typing import Annotated, Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

from demo_entities.catalogue import BOOKS, CANCELS, LOOKS, Row, load
from demo_entities.references import is_reference, new_reference
from demo_entities.towns import find_town

CheckIn = Annotated[dt.date, Field(description="The day of arrival.")]
CheckOut = Annotated[dt.date, Field(description="The day of departure.")]
Guests = Annotated[int, Field(ge=1, description="How many people will stay.")]
Rooms = Annotated[int, Field(ge=1, description="How many rooms they take.")]


def build(now: Callable[[], dt.datetime]) -> MCPServer:
    server = MCPServer("inns", log_level=None, subscriptions=False)
    inns = {row["id"]: row for row in load("inns")}

    def count_nights(check_in: dt.date, check_out: dt.date) -> int:
        if check_in < now().date():
            raise ToolError(f"{check_in} is in the past.")
        if check_out <= check_in:
            raise ToolError("check_out must be after check_in.")
        return (check_out - check_in).days

    @server.tool(annotations=LOOKS)
    async def search_rooms(
        city: Annotated[str, Field(description="The town to stay in.")],
        check_in: CheckIn,
        check_out: CheckOut,
        guests: Guests = 1,
        rooms: Rooms = 1,
    ) -> dict[str, Any]:
        """Find fictional inns and hotels with a free room, and its price for a night."""
        town, nights = find_town(city), count_nights(check_in, check_out)
        found = [_listing(row) for row in inns.values() if row["city"] == town and row["sleeps"] * rooms >= guests]
        return {"nights": nights, "results": found, "pagination": {"page": 1, "pages": 1}}

    @server.tool(annotations=BOOKS)
    async def book_room(
        room_id: Annotated[str, Field(description="An id from search_rooms.")],
        check_in: CheckIn,
        check_out: CheckOut,
        guest_name: Annotated[str, Field(description="The name that the room is held under.")],
        guests: Guests = 1,
        rooms: Rooms = 1,
    ) -> dict[str, Any]:
        """Book a room. This is a demonstration: nothing is reserved."""
        inn = inns.get(room_id)
        if inn is None:
            raise ToolError("No room has that id. Use an id from search_rooms.")
        if guests > inn["sleeps"] * rooms:
            raise ToolError(f"A room at {inn['name']} sleeps {inn['sleeps']}.")
        return {
            "booking_reference": new_reference("POUSADA"),
            "status": "confirmed",
            "inn": inn["name"],
            "guest_name": guest_name,
            "total": inn["rate"] * rooms * count_nights(check_in, check_out),
            "notice": "This is a demonstration: the inn is fictional, and there is no charge.",
        }

    @server.tool(annotations=CANCELS)
    async def cancel_booking(
        booking_reference: Annotated[str, Field(description="The booking_reference from book_room.")],
    ) -> dict[str, Any]:
        """Cancel a room. This is a demonstration: nothing was reserved."""
        if not is_reference(booking_reference, "POUSADA"):
            raise ToolError("No booking has that reference. Use the booking_reference from book_room.")
        return {"booking_reference": booking_reference, "status": "cancelled"}

    return server


def _listing(row: Row) -> Row:
    return {
        **{key: row[key] for key in ("id", "name", "summary", "sleeps")},
        "location": {"address": row["address"], "city": row["city"]},
        "price_per_night": {"amount": row["rate"], "currency": "BRL"},
        "rating": {"value": row["rating"], "scale": 5},
    }

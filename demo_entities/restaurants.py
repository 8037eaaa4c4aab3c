"""Serves a restaurant guide, with English camelCase arguments, prices in reais, and a flat structured reply."""

import datetime as dt
from collections.abc import Callable
from typing import Annotated, Any, Literal

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

from demo_entities.catalogue import BOOKS, CANCELS, LOOKS, load, mentions
from demo_entities.references import is_reference, new_reference

PartySize = Annotated[int, Field(ge=1, description="How many people will sit at the table.")]


def build(now: Callable[[], dt.datetime]) -> MCPServer:
    server = MCPServer("restaurants", log_level=None, subscriptions=False)
    restaurants = {row["id"]: row for row in load("restaurants")}

    @server.tool(annotations=LOOKS)
    async def search_restaurants(
        query: Annotated[str | None, Field(description="Free text: a dish, a cuisine or a name.")] = None,
        partySize: PartySize | None = None,
        maxPrice: Annotated[float | None, Field(ge=0, description="Highest price per person, in reais.")] = None,
        area: Annotated[str | None, Field(description="The neighbourhood.")] = None,
        dietary: Literal["vegetarian", "vegan", "gluten_free"] | None = None,
    ) -> dict[str, Any]:
        """Find fictional restaurants for lunch or dinner, with the price per person and the largest table."""
        found = [
            row
            for row in restaurants.values()
            if mentions(query, row["name"], row["cuisine"], row["description"])
            and mentions(area, row["area"])
            and row["capacity"] >= (partySize or 1)
            and (maxPrice is None or row["pricePerPerson"] <= maxPrice)
            and (dietary is None or dietary in row["dietary"])
        ]
        return {"count": len(found), "currency": "BRL", "restaurants": found}

    @server.tool(annotations=BOOKS)
    async def book_table(
        restaurantId: Annotated[str, Field(description="An id from search_restaurants.")],
        partySize: PartySize,
        date: Annotated[dt.date | None, Field(description="The day of the meal; today by default.")] = None,
        time: Annotated[str, Field(pattern=r"^([01]\d|2[0-3]):[0-5]\d$", description="Arrival, as HH:MM.")] = "19:30",
        customerName: Annotated[str | None, Field(description="The name that the table is held under.")] = None,
    ) -> dict[str, Any]:
        """Book a table. This is a demonstration: nothing is reserved."""
        restaurant = restaurants.get(restaurantId)
        if restaurant is None:
            raise ToolError(f"No restaurant has that id. The ids are {', '.join(restaurants)}.")
        if partySize > restaurant["capacity"]:
            raise ToolError(f"The largest table at {restaurant['name']} seats {restaurant['capacity']}.")
        day = date or now().date()
        if day < now().date():
            raise ToolError(f"{day} is in the past.")
        return {
            "reservationId": new_reference("MESA"),
            "restaurant": restaurant["name"],
            "partySize": partySize,
            "date": day.isoformat(),
            "time": time,
            "customerName": customerName,
            "estimatedTotal": restaurant["pricePerPerson"] * partySize,
            "notice": "This is a demonstration: the restaurant is fictional and no table was reserved.",
        }

    @server.tool(annotations=CANCELS)
    async def cancel_reservation(
        reservationId: Annotated[str, Field(description="The reservationId from book_table.")],
    ) -> dict[str, Any]:
        """Cancel a table. This is a demonstration: nothing was reserved."""
        if not is_reference(reservationId, "MESA"):
            raise ToolError("No reservation has that id. Use the reservationId from book_table.")
        return {"reservationId": reservationId, "status": "cancelled"}

    return server

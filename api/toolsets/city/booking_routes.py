"""Serves the two routes of bookings that are no tool: a ticket's file, and the erasure that a daily job starts."""

import base64

from fastapi import Response

from api.routes.router import Call, json_router
from api.toolsets.city.booking import FILES_PATH, open_bookings

router = json_router("city")


@router.get(FILES_PATH + "{name}", response_class=Response)
async def get_booking_file(call: Call, name: str) -> Response:
    """Returns a ticket that an entity sent as a picture or a PDF. The link is in its step's `files`."""
    file = await call.services.use(open_bookings).repository.get_file(name)
    headers = {"cache-control": "private, no-store", "x-content-type-options": "nosniff"}
    return Response(base64.b64decode(file.data), media_type=file.mime_type, headers=headers)


@router.get("/api/bookings/erase-old", status_code=204, response_class=Response)
async def erase_old_bookings(call: Call) -> None:
    """Erases the bookings whose time is up. Anybody may call it: it reveals nothing, and works once a day."""
    await call.services.use(open_bookings).repository.erase_old_daily()

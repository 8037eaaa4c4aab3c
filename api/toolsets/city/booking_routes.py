"""The route that a daily job calls, so that old bookings are erased even while nobody books."""

from fastapi import Response

from api.routes.router import Call, json_router
from api.toolsets.city.booking import open_bookings

router = json_router("city")


@router.get("/api/bookings/erase-old", status_code=204, response_class=Response)
async def erase_old_bookings(call: Call) -> None:
    """Erases the bookings whose time is up. Anybody may call it: it reveals nothing, and works once a day."""
    await call.services.use(open_bookings).repository.erase_old_daily()

"""Keeps bookings and their files in the private store, and erases each when its time is up.

An id starts with the last day on which the booking is kept, so finding those to erase takes only a listing.
"""

import asyncio
import base64
import datetime as dt
import logging
import re
import secrets
from collections.abc import Callable

from pydantic import ValidationError

from orchestrator.booking.state import FILE_EXTENSIONS, FORMAT_VERSION, Booking, File
from orchestrator.errors import CityError
from store.documents import Documents, Json
from store.errors import StoreError

DAYS_KEPT = 30

_PREFIX = "bookings/"
_FILES_PREFIX = "booking-files/"
_ERASURE_NOTE = "upkeep/bookings"
_ID = re.compile(r"(?P<last_day>[0-9]{8})-[a-z2-7]{24}")
_LATEST_DAY = dt.date(9000, 1, 1)
_ERASURE_SECONDS = 5
_ERASURE_PAUSE = dt.timedelta(hours=1)

log = logging.getLogger("gta7")


def utc_now() -> dt.datetime:
    return dt.datetime.now(dt.UTC)


class BookingRepository:
    def __init__(self, documents: Documents, now: Callable[[], dt.datetime] = utc_now) -> None:
        self._documents = documents
        self.now = now
        self._next_erasure = now()

    def new_id(self, last_date: dt.date | None) -> str:
        """Makes an unguessable id for a booking whose last step is on this date."""
        today = self.now().date()
        start = min(max(today, last_date or today), _LATEST_DAY)
        return f"{start + dt.timedelta(days=DAYS_KEPT):%Y%m%d}-{_secret()}"

    async def add(self, booking: Booking) -> None:
        await self._documents.change(_PREFIX + booking.id, lambda _: (booking.to_json(), None), message="Add a booking")

    async def get(self, id: str) -> Booking:
        """Returns the booking as it stands now. A deadline that has passed is stored before anyone is told of it."""
        id = self._checked(id)
        booking = _parse(await self._documents.find(_PREFIX + id, lambda value: value))
        current = booking.model_copy(deep=True)
        current.apply_deadlines(self.now())
        if current == booking:
            return booking
        return await self.change(id, lambda booking: booking.apply_deadlines(self.now()))

    async def change(self, id: str, apply: Callable[[Booking], None], *, priority: bool = False) -> Booking:
        """Applies a change with a conditional write, and returns the booking as it was stored."""

        def change_document(value: Json) -> tuple[Json, Booking]:
            booking = _parse(value)
            apply(booking)
            return booking.to_json(), booking

        return await self._documents.change(
            _PREFIX + id, change_document, message="Update a booking", priority=priority
        )

    async def add_file(self, booking_id: str, file: File) -> str:
        """Stores a file for as long as its booking, and returns a name that does not give the bookingId away."""
        id = f"{booking_id.partition('-')[0]}-{_secret()}"
        await self._documents.change(
            _FILES_PREFIX + id, lambda _: (file.to_json(), None), message="Add a booking's file", priority=True
        )
        return f"{id}.{FILE_EXTENSIONS[file.mime_type]}"

    async def get_file(self, name: str) -> File:
        id = name.partition(".")[0]
        is_kept = _ID.fullmatch(id) is not None and not self._is_old(id)
        value = await self._documents.find(_FILES_PREFIX + id, lambda value: value) if is_kept else None
        if not isinstance(value, dict) or value.get("mimeType") not in FILE_EXTENSIONS:
            raise CityError("not_found", f"No file has that link. A file is erased {DAYS_KEPT} days after its date.")
        return File.model_validate(value)

    async def _erase_old(self) -> None:
        for prefix in (_PREFIX, _FILES_PREFIX):
            for name in await self._documents.names(prefix, priority=True):
                if self._is_old(name.removeprefix(prefix)):
                    await self._documents.delete(name, message="Erase a booking", priority=True)

    async def erase_old_daily(self) -> None:
        """Erases old bookings for a few seconds, unless some instance has finished that today."""
        if self.now() < self._next_erasure:
            return
        self._next_erasure = self.now() + _ERASURE_PAUSE
        note = {"format": FORMAT_VERSION, "erasedOn": self.now().date().isoformat()}
        try:
            async with asyncio.timeout(_ERASURE_SECONDS):
                if (await self._documents.read(_ERASURE_NOTE)).value != note:
                    await self._erase_old()
                    await self._documents.change(_ERASURE_NOTE, lambda _: (note, None), message="Note the erasure")
        except (StoreError, TimeoutError) as error:
            log.warning("Old bookings were not all erased (%s). The next try is in an hour.", type(error).__name__)

    def _checked(self, id: str) -> str:
        id = id.strip().lower()
        if not _ID.fullmatch(id):
            raise _not_found()
        if self._is_old(id):
            raise CityError(
                "not_found", f"That booking is no longer kept: it is erased {DAYS_KEPT} days after its date."
            )
        return id

    def _is_old(self, id: str) -> bool:
        match = _ID.fullmatch(id)
        return match is not None and match["last_day"] < f"{self.now():%Y%m%d}"


def _secret() -> str:
    return base64.b32encode(secrets.token_bytes(15)).decode().lower()


def _parse(value: Json) -> Booking:
    if value is None:
        raise _not_found()
    if isinstance(value, dict) and isinstance(value.get("format"), int) and value["format"] > FORMAT_VERSION:
        raise StoreError("damaged", "That booking was stored by a newer gta7-city. The keeper must upgrade this one.")
    try:
        return Booking.model_validate(value)
    except ValidationError:
        raise StoreError(
            "damaged", "That booking's record is damaged. The keeper can restore it from a backup."
        ) from None


def _not_found() -> CityError:
    return CityError("not_found", "No booking has that bookingId. Use it exactly as prepare_booking gave it.")

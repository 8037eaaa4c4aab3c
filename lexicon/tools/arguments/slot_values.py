"""Writes a request's slots (party, budget, dates, places) as a parameter wants them."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass

from lexicon.sentences.request import Request, Slots
from lexicon.sentences.slots.counts import count_of
from lexicon.tools.arguments.binding import NoValue, check_code
from lexicon.tools.arguments.keys import place_key
from lexicon.tools.arguments.moments import needs_time, weekday_names, write_moment
from lexicon.tools.arguments.parameter import TERMINALS, Parameter, Signature
from lexicon.words.identifiers import spelled

_START_OF_DAY, _END_OF_DAY = dt.time(0, 0), dt.time(23, 59, 59)


@dataclass(frozen=True, slots=True)
class SlotValues:
    """Each method returns the ways to write a value, best first, or none if the request does not state it."""

    request: Request
    signature: Signature
    timezone: dt.tzinfo
    currency: str | None
    """What a price parameter is in, unless it names a currency."""
    price_in_cents: bool

    @property
    def slots(self) -> Slots:
        return self.request.slots

    def forms(self, parameter: Parameter) -> list[object]:
        match parameter.concept:
            case "people":
                return _number(self._party(parameter))
            case "children":
                return _number(self.slots.children)
            case "rooms":
                return _number(self.slots.rooms)
            case "nights":
                return _number(self.slots.nights)
            case "max_price":
                return _number(self._budget(parameter))
            case "date":
                return _or_in_a_list(self._start(parameter))
            case "end_date":
                return _or_in_a_list(self._end(parameter))
            case "time" | "end_time":
                time = self.slots.time if parameter.concept == "time" else self.slots.end_time
                return _or_in_a_list(write_moment(parameter.layouts, None, time, self.timezone) if time else [])
            case "area":
                place = self._place(parameter)
                if place:
                    check_code(place, parameter)
                return _or_in_a_list([parameter.values.get(spelled(place), place)] if place else [])
        return []

    def _party(self, parameter: Parameter) -> int | None:
        """Where children or infants have a parameter of their own, `adults` leaves them out."""
        people = self.slots.people
        counted_apart = any(
            other.label.named & {"child", "infant"} for other in self.signature.parameters if "integer" in other.types
        )
        if (
            people is None
            or "adult" not in parameter.label.topics
            or not (counted_apart or self.signature.has("children"))
        ):
            return people
        adults = people - (self.slots.children or 0) - (count_of("infant", self.request.details) or 0)
        return adults if adults > 0 else None

    def _budget(self, parameter: Parameter) -> float | None:
        slots = self.slots
        if slots.budget is None:
            return None
        expected = parameter.unit.currency or self.currency
        if expected and slots.currency and expected != slots.currency:
            raise NoValue(f"it is in {expected} and the budget in {slots.currency}; currencies are never converted")
        amount = slots.max_price_per_person or 0
        if parameter.priced_per in ("night", "total") or (
            parameter.priced_per is None and self.signature.prices_a_unit
        ):
            amount = self._for_the_party(slots.budget, is_sure=parameter.priced_per is not None)
        if self.request.preferences.budget_is_nightly and parameter.priced_per == "total":
            if slots.nights is None:
                raise NoValue("it is for the whole stay, and the request states no length", asks=("nights",))
            amount *= slots.nights
        return round(amount * 100) if parameter.unit.cents or self.price_in_cents else round(amount, 2)

    def _for_the_party(self, budget: float, *, is_sure: bool) -> float:
        if self.slots.budget_per != "person":
            return budget
        if self.slots.people is None and is_sure:
            raise NoValue("it is a total, and the request states no party size", asks=("people",))
        return budget * (self.slots.people or 1)

    def _start(self, parameter: Parameter) -> list[object]:
        slots, is_window = self.slots, self.signature.has_window
        time = slots.time or (_START_OF_DAY if is_window else None)
        if slots.last_date not in (None, slots.date) and slots.end_date is None and not is_window:
            raise NoValue("the request spans several days, and it takes one")
        return self._moment(parameter, slots.date, time, ("date", "time"))

    def _end(self, parameter: Parameter) -> list[object]:
        """One day fills both ends of a search's window, but never the end of a stay."""
        slots = self.slots
        if self.signature.has_window:
            day = slots.end_date or slots.last_date or slots.date
            return self._moment(parameter, day, slots.end_time or _END_OF_DAY, ("date", "endTime"))
        if slots.date and slots.end_date and slots.end_date < slots.date:
            raise NoValue("the end is before the start", fault="order")
        is_within_a_day = slots.time and slots.end_time and slots.time < slots.end_time and not slots.last_date
        day = slots.end_date or (slots.date if is_within_a_day and needs_time(parameter.layouts) else None)
        return self._moment(parameter, day, slots.end_time, ("endDate", "endTime"))

    def _moment(
        self, parameter: Parameter, date: dt.date | None, time: dt.time | None, keys: tuple[str, str]
    ) -> list[object]:
        lacks_time = time is None and needs_time(parameter.layouts)
        if date is None:
            raise NoValue("the request states no such date", asks=keys if lacks_time else keys[:1])
        if lacks_time:
            raise NoValue("it wants a time with the date, and the request states none", asks=keys[1:])
        weekdays = sorted(parameter.values[name] for name in weekday_names(date) if name in parameter.values)
        forms: list[object] = [*weekdays, *write_moment(parameter.layouts, date, time, self.timezone)]
        if not forms:
            raise NoValue("it wants a weekday, and does not list this one's spelling", fault="enum")
        return forms

    def _place(self, parameter: Parameter) -> str | None:
        slots = self.slots
        end = {"from": slots.origin, "to": slots.destination, None: None}[parameter.side]
        other_end = slots.destination if parameter.side == "from" else slots.origin
        if parameter.side and self.signature.has_both_ends:
            # With a hotel in Paraty, the bus goes there.
            is_a_trip = "lodging" in self.request.tags and "ride" not in self.signature.subject
            goes_to_area = parameter.side == "to" and slots.origin != slots.area and (slots.origin or is_a_trip)
            return end or (slots.area if goes_to_area else None)
        if parameter.side:
            area = slots.area if slots.area != other_end else None
            is_area_first = "area" in slots.stated or place_key(parameter, self.signature) == "area"
            return (area or end if is_area_first else end or area) or self._only_end(parameter)
        return slots.area or (None if self.signature.has_both_ends else self._only_end(parameter))

    def _only_end(self, parameter: Parameter) -> str | None:
        """Returns where a journey leads, for a tool that is about what is there."""
        slots = self.slots
        if place_key(parameter, self.signature) != "area":
            return None
        if slots.destination and parameter.label.named.isdisjoint(TERMINALS):
            return slots.destination if parameter.required or "destination" in slots.stated else None
        # A car is hired where the caller says that it is picked up, and a train is caught where the journey starts.
        is_hire = not self.signature.subject.isdisjoint(("car", "rental"))
        is_boarded = not parameter.label.named.isdisjoint(TERMINALS)
        return slots.origin if (is_hire or is_boarded) and parameter.side != "to" else None


def _number(number: float | None) -> list[object]:
    if number is None:
        return []
    plain = int(number) if number == int(number) else number
    return [plain, str(plain)]


def _or_in_a_list(forms: Sequence[object]) -> list[object]:
    return [*forms, *([form] for form in forms)]

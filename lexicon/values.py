"""Amounts, dates and times that stand alone: in an entity's reply, or in a model's override."""

import datetime as dt
from typing import NamedTuple


class Money(NamedTuple):
    amount: float
    currency: str | None


def read_money(text: str) -> Money | None:
    try:
        return Money(float(text), None)
    except ValueError:
        return None


def read_date(text: str, today: dt.date) -> dt.date | None:
    try:
        return dt.date.fromisoformat(text[:10])
    except ValueError:
        return None


def read_time(text: str) -> dt.time | None:
    try:
        return dt.time.fromisoformat(text)
    except ValueError:
        return None

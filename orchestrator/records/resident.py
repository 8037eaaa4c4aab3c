"""Defines a resident's record: a person, with what helps to rank answers for them."""

from typing import Any

from orchestrator.records.collection import Record


class Resident(Record):
    bio: str = ""
    bairro: str = ""
    interesses: tuple[str, ...] = ()
    desde: str | None = None

    def view(self) -> dict[str, Any]:
        return self.model_dump(mode="json")

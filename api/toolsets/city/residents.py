"""Declares the tools over the residents. Even reading them is for the keeper."""

from typing import Annotated, Any

from pydantic import Field

from api.framework.context import CallContext, Reply
from api.framework.toolset import ADDS, READS, REPLACES
from api.toolsets.city.record_lists import Cursor, Name, NewId, Page, line_of
from api.toolsets.city.record_results import RESULTS, OneResident, Removed, SavedResident
from api.toolsets.city.toolset import toolset
from api.toolsets.city.wiring import city_of
from orchestrator.records.resident import Resident

ResidentId = Annotated[str, "The resident's id."]


@toolset.tool("List the residents", READS, result=f"{RESULTS}:ResidentList", access="keeper")
async def list_residents(call: CallContext, cursor: Cursor = None) -> Reply:
    """For the keeper to see the people who live in the city."""
    rows = await city_of(call).residents.read()
    return Page("residents", list(rows.records.values()), cursor, rows.warnings).listed(Resident.view)


@toolset.tool("Get a resident", READS, result=f"{RESULTS}:OneResident", access="keeper")
async def get_resident(call: CallContext, id: ResidentId) -> Reply:
    """For the keeper to read one person's record."""
    view = (await city_of(call).residents.get(id, priority=True)).view()
    return Reply(line_of(view), OneResident(resident=view).to_json())


@toolset.tool("Register a resident", ADDS, result=f"{RESULTS}:SavedResident", access="keeper")
async def register_resident(
    call: CallContext,
    id: NewId,
    name: Name,
    bio: Annotated[str, "A few words about them.", Field(max_length=2000)] = "",
    bairro: Annotated[str, "Their neighbourhood.", Field(max_length=120)] = "",
    interesses: Annotated[list[str] | None, "Tags or words, such as food or jazz.", Field(max_length=50)] = None,
) -> Reply:
    """For the keeper to add a person. Tell them first: in a public repository, the record is public."""
    city = city_of(call)
    entry = {"id": id, "name": name, "bio": bio, "bairro": bairro, "interesses": interesses or []}
    return _saved("Registered", await city.residents.add(entry | {"desde": city.locale.today().isoformat()}))


@toolset.tool("Update a resident", REPLACES, result=f"{RESULTS}:SavedResident", access="keeper")
async def update_resident(
    call: CallContext,
    id: ResidentId,
    patch: Annotated[dict[str, Any], "Keys of register_resident to replace; null removes one."],
) -> Reply:
    """For the keeper to change a person's record, which is public if the repository is."""
    return _saved("Updated", await city_of(call).residents.update(id, patch))


@toolset.tool("Remove a resident", REPLACES, result=f"{RESULTS}:Removed", access="keeper")
async def remove_resident(call: CallContext, id: ResidentId) -> Reply:
    """For the keeper to delete a person's record. It stays in the repository's history."""
    await city_of(call).residents.remove(id)
    return Reply(f"Removed the resident {id}.", Removed(id=id).to_json())


def _saved(verb: str, resident: Resident) -> Reply:
    view = resident.view()
    return Reply(f"{verb} and saved: {line_of(view)}", SavedResident(resident=view).to_json())

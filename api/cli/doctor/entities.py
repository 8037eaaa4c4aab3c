"""Whether each entity answers, and whether a request could ever reach it."""

from typing import Any

from api.cli.doctor.findings import Finding
from common.errors import Gta7Error
from orchestrator.city import City
from orchestrator.records.entity import Entity
from orchestrator.tools.listing import survey

_AT_ONCE = 50


async def examine_entities(city: City) -> list[Finding]:
    try:
        directory, _ = await city.directory()
    except Gta7Error:
        return [Finding("warning", "No entity was tried, because the registry does not open.")]
    entities = list(directory.entities.values())
    if not entities:
        return [Finding("warning", "The city has no entities. Add one with register_entity.")]
    findings = []
    for start in range(0, len(entities), _AT_ONCE):
        listings = await survey(city.client, entities[start : start + _AT_ONCE], "", directory.vocabulary)
        findings += [_judge(directory.entities[listing["entityId"]], listing) for listing in listings]
    return findings


def _judge(entity: Entity, listing: dict[str, Any]) -> Finding:
    tools = listing["tools"]
    if not entity.enabled:
        return Finding("ok", f"{entity.id} is disabled, and was not tried.")
    if "error" in listing:
        return Finding("problem", f"{entity.id}: {listing['error']} Until it is fixed, update_entity can disable it.")
    if drift := [f"{kind} {', '.join(names[:5])}" for kind, names in listing["drift"].items() if names]:
        advice = "Review them with list_city_tools, and approve them with approve_entity."
        return Finding("warning", f"{entity.id} has other tools than were approved: {'; '.join(drift)}. {advice}")
    if not (storefronts := sum(tool["storefront"] for tool in tools)):
        return Finding("warning", f"{entity.id} has no storefront, so no answer shows it. list_city_tools says why.")
    if not entity.tags:
        return Finding("warning", f"{entity.id} has no tags, so few requests reach it. Add some with update_entity.")
    return Finding("ok", f"{entity.id} answers; storefronts: {storefronts} of {len(tools)} tools.")

"""Checks that each entity answers, and that a request could ever reach it."""

from api.cli.doctor.findings import Finding
from common.errors import Gta7Error
from lexicon.tools.effect import Effect
from orchestrator.city import City
from orchestrator.records.entity import Entity
from orchestrator.records.hints import EVERY_TOOL
from orchestrator.tools.listing import ToolListing, list_live_tools

_AT_ONCE = 50


async def examine_entities(city: City) -> list[Finding]:
    try:
        index, _ = await city.entity_index()
    except Gta7Error:
        return [Finding("warning", "No entity was tried, because the registry does not open.")]
    entities = list(index.entities.values())
    if not entities:
        return [Finding("warning", "The city has no entities. Add one with register_entity.")]
    findings = []
    for start in range(0, len(entities), _AT_ONCE):
        listings = await list_live_tools(city.client, entities[start : start + _AT_ONCE], "", index.vocabulary)
        findings += [_judge(index.entities[listing.entity_id], listing) for listing in listings]
    return findings


def _judge(entity: Entity, listing: ToolListing) -> Finding:
    if not entity.enabled:
        return Finding("ok", f"{entity.id} is disabled, and was not tried.")
    if listing.error:
        return Finding("problem", f"{entity.id}: {listing.error} Until it is fixed, update_entity can disable it.")
    drift = [f"{kind} {', '.join(names[:5])}" for kind, names in listing.drift if names]
    if drift:
        advice = "Review them with list_city_tools, and approve them with approve_entity."
        return Finding("warning", f"{entity.id} has other tools than were approved: {'; '.join(drift)}. {advice}")
    unknown = sorted(entity.hints.keys() - {EVERY_TOOL, *(tool.name for tool in listing.tools)})
    if unknown:
        return Finding("warning", f"{entity.id} has hints on tools that it does not list: {', '.join(unknown[:5])}.")
    storefronts = sum(tool.storefront for tool in listing.tools)
    if not storefronts and not any(tool.effect is Effect.BOOKS for tool in listing.tools):
        return Finding("warning", f"{entity.id} has no storefront, so no answer shows it. list_city_tools says why.")
    return Finding("ok", f"{entity.id} answers; storefronts: {storefronts} of {len(listing.tools)} tools.")

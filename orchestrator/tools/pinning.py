"""Compares an entity's live tools with those that the keeper approved."""

import hashlib
import json
from collections.abc import Iterable

from pydantic import Field

from common.results import ResultModel
from orchestrator.client import EntityTool
from orchestrator.records.entity import Entity


def digests_of(tools: Iterable[EntityTool]) -> dict[str, str]:
    """Returns each tool's digest by name, as an entity's `approvedTools` holds them."""
    return {tool.name: tool.digest for tool in tools}


def version_of(tools: Iterable[EntityTool]) -> str:
    """Returns a short digest of a whole tool list, which an approval names to say what the keeper read."""
    return hashlib.sha256(json.dumps(digests_of(tools), sort_keys=True).encode()).hexdigest()[:16]


def is_held(entity: Entity, tool: EntityTool) -> bool:
    """A pinned entity's new or changed tool is not called until the keeper approves it."""
    return entity.pinned and (entity.approved_tools or {}).get(tool.name) != tool.digest


class Drift(ResultModel):
    added: list[str] = Field(default_factory=list)
    removed: list[str] = Field(default_factory=list)
    changed: list[str] = Field(default_factory=list)


def drift_of(entity: Entity, tools: Iterable[EntityTool]) -> Drift:
    """Returns what changed since approval. An entity that was registered directly has nothing to drift from."""
    live = digests_of(tools)
    approved = live if entity.approved_tools is None and not entity.pinned else entity.approved_tools or {}
    return Drift(
        added=[name for name in live if name not in approved],
        removed=[name for name in approved if name not in live],
        changed=[name for name in live if approved.get(name, live[name]) != live[name]],
    )

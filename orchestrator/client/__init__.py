"""The entity client: the only code that talks to other people's servers."""

from orchestrator.client.catalogue import EntityTool
from orchestrator.client.entity_client import EntityClient
from orchestrator.client.errors import EntityError

__all__ = ["EntityClient", "EntityError", "EntityTool"]

"""The entity client: the only code that talks to other people's servers."""

from orchestrator.client.entity_client import EntityClient
from orchestrator.client.errors import EntityError
from orchestrator.client.tool_list import EntityTool

__all__ = ["EntityClient", "EntityError", "EntityTool"]

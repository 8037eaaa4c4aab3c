"""The entity client: the only code that talks to other people's servers."""

from orchestrator.client.caller_sessions import CallOutcome
from orchestrator.client.entity_client import EntityClient
from orchestrator.client.errors import EntityError
from orchestrator.client.questions import EntityQuestion
from orchestrator.client.tool_list import Discovery, EntityTool

__all__ = ["CallOutcome", "Discovery", "EntityClient", "EntityError", "EntityQuestion", "EntityTool"]

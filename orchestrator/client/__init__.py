"""Talks to the entities: sessions, tool lists, calls, sign-in, and what to do when one fails."""

from orchestrator.client.caller_sessions import CallOutcome
from orchestrator.client.entity_client import EntityClient
from orchestrator.client.errors import EntityError
from orchestrator.client.questions import EntityQuestion
from orchestrator.client.tool_list import Discovery, EntityTool
from orchestrator.client.transports.reply_budget import shared_reply_budget

__all__ = [
    "CallOutcome",
    "Discovery",
    "EntityClient",
    "EntityError",
    "EntityQuestion",
    "EntityTool",
    "shared_reply_budget",
]

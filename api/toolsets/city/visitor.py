"""Picks the few tools of the city that a visitor needs, for an address whose tool list stays short."""

from dataclasses import replace

from api.toolsets.city import toolset as city
from api.toolsets.city.toolset import VISITOR_INSTRUCTIONS

_NAMES = (
    "orchestrate", "prepare_booking", "confirm_booking", "get_booking", "cancel_booking", "find_tools",
    "call_entity_tool",
)  # fmt: skip

toolset = replace(
    city,
    name="visitor",
    instructions=VISITOR_INSTRUCTIONS,
    tools={name: city.tools[name] for name in _NAMES},
)

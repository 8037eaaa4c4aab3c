"""Declares the city's tools. Importing a module declares its tools, and clients list them in this order.

A connector's first requests only list them, so the entity client and the lexicon are loaded by the first call.
"""

from api.toolsets.city import ask, booking, entity_tools, registry, entity_login, joining, residents  # noqa: F401, I001
from api.toolsets.city.toolset import toolset

__all__ = ["toolset"]

"""Declares the city's tools. Importing a module declares its tools, and clients list them in this order.

Listing them needs none of the city's own code, so each tool imports that inside its function.
"""

from api.toolsets.city import ask, booking, entity_tools, registry, entity_login, joining, residents  # noqa: F401, I001
from api.toolsets.city.toolset import toolset

__all__ = ["toolset"]

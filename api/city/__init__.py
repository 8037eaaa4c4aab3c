"""The city's tools. Importing a module declares its tools, and clients list them in this order."""

from api.city import requests, entity_tools, registry, joining, residents  # noqa: F401, I001
from api.city.family import family

__all__ = ["family"]

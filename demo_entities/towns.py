"""Lists the towns that the demo inns and buses serve."""

import math

from mcp.server.mcpserver.exceptions import ToolError

from demo_entities.catalogue import mentions

_COORDINATES = {
    "São Paulo": (-23.55, -46.63),
    "Santos": (-23.96, -46.33),
    "Ubatuba": (-23.43, -45.08),
    "Paraty": (-23.22, -44.72),
    "Rio de Janeiro": (-22.91, -43.17),
    "Ouro Preto": (-20.39, -43.50),
}
_ROAD_KM_A_DEGREE = 140

TOWNS = tuple(_COORDINATES)


def find_town(name: str) -> str:
    """Returns the town that a name means, as in "paraty, RJ" or "Rio", or refuses with those that there are."""
    said = name.partition(",")[0]
    for town in TOWNS:
        if mentions(town, name) or (mentions(said, town) and not mentions(said)):
            return town
    raise ToolError(f"This demonstration knows only {', '.join(TOWNS)}.")


def road_km(origin: str, destination: str) -> float:
    return math.dist(_COORDINATES[origin], _COORDINATES[destination]) * _ROAD_KM_A_DEGREE

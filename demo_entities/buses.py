"""Serves a coach station, whose search requires an origin, a destination and a date under Portuguese names."""

import datetime as dt
from collections.abc import Callable
from typing import Annotated, Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

from demo_entities.catalogue import BOOKS, CANCELS, LOOKS, Row, load
from demo_entities.references import is_reference, new_reference
from demo_entities.towns import TOWNS, find_town, road_km

Passengers = Annotated[int, Field(ge=1, description="Quantas pessoas viajam.")]


def build(now: Callable[[], dt.datetime]) -> MCPServer:
    server = MCPServer("buses", log_level=None, subscriptions=False)
    lines = load("buses")

    def trips(origin: str, destination: str, day: dt.date) -> list[Row]:
        if origin == destination:
            raise ToolError("A origem e o destino são a mesma cidade.")
        if day < now().date():
            raise ToolError(f"{day:%d/%m/%Y} já passou.")
        return [_trip(line, origin, destination, day) for line in lines]

    def find_trip(trip_id: str) -> Row:
        try:
            _, origin, destination, day = trip_id.split("-", 3)
            same_day = trips(TOWNS[int(origin)], TOWNS[int(destination)], dt.date.fromisoformat(day))
            [trip] = [trip for trip in same_day if trip["id"] == trip_id]
        except (IndexError, ValueError):
            raise ToolError("Não há viagem com esse id. Use um id de buscar_viagens.") from None
        return trip

    @server.tool(annotations=LOOKS)
    async def buscar_viagens(
        origem: Annotated[str, Field(description="A cidade de partida.")],
        destino: Annotated[str, Field(description="A cidade de chegada.")],
        data: Annotated[dt.date, Field(description="O dia da viagem.")],
        passageiros: Passengers = 1,
    ) -> dict[str, Any]:
        """Viagens fictícias de ônibus entre cidades, só de ida, com o preço de uma passagem."""
        found = trips(find_town(origem), find_town(destino), data)
        return {"viagens": [trip for trip in found if trip["assentos_livres"] >= passageiros]}

    @server.tool(annotations=BOOKS)
    async def comprar_passagens(
        viagem_id: Annotated[str, Field(description="Um id de buscar_viagens.")],
        nome_passageiro: Annotated[str, Field(description="O nome de quem retira as passagens.")],
        passageiros: Passengers = 1,
    ) -> dict[str, Any]:
        """Compra passagens de ônibus. É uma demonstração: nada é reservado nem cobrado."""
        trip = find_trip(viagem_id)
        if passageiros > trip["assentos_livres"]:
            raise ToolError(f"Restam {trip['assentos_livres']} assentos nessa viagem.")
        return {
            "localizador": new_reference("BUS"),
            "status": "confirmada",
            "viacao": trip["viacao"],
            "partida": trip["partida"],
            "nome_passageiro": nome_passageiro,
            "total": trip["tarifa"] * passageiros,
            "aviso": "Isto é uma demonstração: a viagem é fictícia, e não há cobrança.",
        }

    @server.tool(annotations=CANCELS)
    async def cancelar_passagens(
        localizador: Annotated[str, Field(description="O localizador de comprar_passagens.")],
    ) -> dict[str, Any]:
        """Cancela passagens. É uma demonstração: nada foi reservado."""
        if not is_reference(localizador, "BUS"):
            raise ToolError("Não há compra com esse localizador. Use o localizador de comprar_passagens.")
        return {"localizador": localizador, "status": "cancelada"}

    return server


def _trip(line: Row, origin: str, destination: str, day: dt.date) -> Row:
    return {
        "id": f"{line['codigo']}-{TOWNS.index(origin)}-{TOWNS.index(destination)}-{day}",
        "viacao": line["viacao"],
        "descricao": f"{origin} → {destination}, {line['classe']}, só ida.",
        "partida": f"{day}T{line['saida']}:00-03:00",
        "tarifa": round(road_km(origin, destination) * line["centavos_por_km"] / 100),
        "assentos_livres": line["poltronas"],
        "nota": line["nota"],
    }

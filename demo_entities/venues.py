"""Serves a what's-on guide, with Portuguese snake_case arguments, prices in cents, and nested JSON inside a text block.

The programme repeats every week, so its dates never go stale.
"""

import datetime as dt
import json
from collections.abc import Callable
from typing import Annotated, Literal

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

from demo_entities.catalogue import BOOKS, CANCELS, LOOKS, Row, load, mentions
from demo_entities.references import is_reference, new_reference

Tickets = Annotated[int, Field(ge=1, description="Quantas pessoas vão.")]


def build(now: Callable[[], dt.datetime]) -> MCPServer:
    server = MCPServer("venues", log_level=None, subscriptions=False)
    programme = {row["codigo"]: row for row in load("venues")}

    @server.tool(annotations=LOOKS, structured_output=False)
    async def listar_programacao(
        tipo: Literal["show", "teatro", "comédia", "cinema", "exposição", "passeio"] | None = None,
        busca: Annotated[str | None, Field(description="Texto livre: gênero, título ou casa.")] = None,
        dia: Annotated[dt.date | None, Field(description="Sem ele, vem a próxima sessão de cada atração.")] = None,
        bairro: str | None = None,
        qtd_ingressos: Tickets | None = None,
        teto_centavos: Annotated[int | None, Field(ge=0, description="Preço máximo do ingresso, em centavos.")] = None,
    ) -> str:
        """Programação fictícia de shows, teatro, comédia, cinema, exposições e passeios."""
        next_days = [(row, _next_day(row, dia or _first_day_on_sale(row, now()))) for row in programme.values()]
        sessions = [
            _session(row, day)
            for row, day in next_days
            if dia in (None, day)
            and tipo in (None, row["tipo"])
            and mentions(busca, row["titulo"], row["genero"], row["casa"], row["sinopse"])
            and mentions(bairro, row["bairro"])
            and row["lugares"] >= (qtd_ingressos or 1)
            and (teto_centavos is None or row["centavos"] <= teto_centavos)
        ]
        return json.dumps({"ok": True, "dados": {"agenda": {"sessoes": sessions}}}, ensure_ascii=False)

    @server.tool(annotations=BOOKS, structured_output=False)
    async def reservar_ingressos(
        sessao_id: Annotated[str, Field(description="Um id de listar_programacao.")], qtd_ingressos: Tickets
    ) -> str:
        """Reserva ingressos para uma sessão. É uma demonstração: nada é reservado nem cobrado."""
        code, _, date = sessao_id.partition("-")
        try:
            row, day = programme[code], dt.date.fromisoformat(date)
        except (KeyError, ValueError):
            raise ToolError("Não há sessão com esse id. Use um id de listar_programacao.") from None
        if day < now().date() or day != _next_day(row, day):
            raise ToolError(f"{row['titulo']} não tem sessão à venda em {day:%d/%m/%Y}.")
        if qtd_ingressos > row["lugares"]:
            raise ToolError(f"Restam {row['lugares']} lugares para {row['titulo']}.")
        return (
            f"Reserva confirmada: {qtd_ingressos} ingresso(s) para {row['titulo']}, "
            f"em {day:%d/%m/%Y} às {row['inicio']}. "
            f"Código da reserva: {new_reference('ING')}. "
            "Isto é uma demonstração: a atração é fictícia, e nada foi reservado nem cobrado."
        )

    @server.tool(annotations=CANCELS, structured_output=False)
    async def cancelar_reserva(codigo: Annotated[str, Field(description="O código de reservar_ingressos.")]) -> str:
        """Cancela uma reserva de ingressos. É uma demonstração: nada tinha sido reservado."""
        if not is_reference(codigo, "ING"):
            raise ToolError("Não há reserva com esse código. Use o código de reservar_ingressos.")
        return f"Reserva {codigo} cancelada."

    return server


def _first_day_on_sale(row: Row, now: dt.datetime) -> dt.date:
    """Returns today, or tomorrow once the hour of the attraction has passed."""
    return now.date() + dt.timedelta(days=row["inicio"] <= f"{now:%H:%M}")


def _next_day(row: Row, start: dt.date) -> dt.date:
    return start + dt.timedelta(days=min((weekday - start.weekday()) % 7 for weekday in row["dias"]))


def _session(row: Row, day: dt.date) -> Row:
    return {
        "id": f"{row['codigo']}-{day}",
        **{key: row[key] for key in ("titulo", "tipo", "genero", "casa", "bairro")},
        "data": f"{day:%d/%m/%Y}",
        "horario": row["inicio"].replace(":", "h"),
        "preco_centavos": row["centavos"],
        "vagas": row["lugares"],
        "descricao": row["sinopse"],
    }

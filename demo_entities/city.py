"""Builds the registry that a new install starts from. `data/entities.json` begins as a copy of it."""

from typing import Any

ENTITIES: list[dict[str, Any]] = [
    {
        "id": "restaurants",
        "name": "Guia de Restaurantes",
        "description": "Restaurantes fictícios da cidade, com preço por pessoa, bairro e reserva de mesa.",
        "transport": "demo",
        "tags": ["food"],
        "enabled": True,
    },
    {
        "id": "venues",
        "name": "Agenda Cultural",
        "description": "Programação fictícia de shows, teatro, comédia, cinema e passeios, com ingressos.",
        "transport": "demo",
        "tags": ["music", "event", "movie", "activity"],
        "enabled": True,
    },
    {
        "id": "inns",
        "name": "Pousadas do Caminho",
        "description": "Pousadas e hotéis fictícios, com preço da diária e reserva de quarto.",
        "transport": "demo",
        "tags": ["lodging"],
        "enabled": True,
    },
    {
        "id": "buses",
        "name": "Rodoviária Central",
        "description": "Viagens fictícias de ônibus entre cidades, com compra de passagens.",
        "transport": "demo",
        "tags": ["transport"],
        "enabled": True,
    },
]

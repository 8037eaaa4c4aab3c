"""Says that the server is up."""

from typing import Literal

from api import VERSION
from api.routes.router import json_router
from common.results import ResultModel

router = json_router("server")


class Health(ResultModel):
    status: Literal["ok"] = "ok"
    version: str = VERSION


@router.get("/health")
async def health() -> Health:
    """Answers without touching the store or any entity."""
    return Health()

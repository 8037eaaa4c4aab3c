"""Declares the keeper's tool that shows what visitors asked for in vain."""

from typing import TYPE_CHECKING

from api.config.services import Services
from api.framework.context import CallContext, Reply
from api.framework.toolset import READS
from api.toolsets.city.record_lists import line_of
from api.toolsets.city.toolset import toolset
from api.toolsets.city.wiring import open_city

if TYPE_CHECKING:
    from orchestrator.unmet_requests import UnmetRequests


def open_unmet_requests(services: Services) -> "UnmetRequests":
    from orchestrator.unmet_requests import UnmetRequests

    return UnmetRequests(services.private, services.use(open_city).locale.today)


@toolset.tool("List unmet requests", READS, access="keeper", result="orchestrator.unmet_requests:UnmetRequestsModel")
async def list_unmet_requests(call: CallContext) -> Reply:
    """For the keeper to see what visitors asked for and no entity offers, as counts by tag and common word."""
    summary = (await call.services.use(open_unmet_requests).summary()).to_json()
    return Reply(f"Requests that found nobody: {line_of(summary)}", summary)

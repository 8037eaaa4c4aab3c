"""Shows the city's answer inside ChatGPT and Claude, as an MCP App. A host without MCP Apps shows the text."""

from collections.abc import Sequence

from api.framework.context import CallContext
from api.framework.toolset import Resource
from api.routes import pages
from api.toolsets.city.toolset import toolset

ANSWER_URI = "ui://city/answer.html"
SHOWS_CARDS = {"ui": {"resourceUri": ANSWER_URI}}


@toolset.resources
async def answer_resource(call: CallContext) -> Sequence[Resource]:
    async def read() -> str:
        return pages.city_app()

    # A host loads pictures only from the origins that are declared here.
    origins = [origin.rstrip("/") for origin in call.services.settings.image_origins.replace(",", " ").split()]
    ui = {"prefersBorder": True, "csp": {"resourceDomains": origins}}
    description = "The answer as cards, where the user can answer questions, pick, book and cancel."
    return [Resource(ANSWER_URI, "City answer", description, "text/html;profile=mcp-app", read, {"ui": ui})]

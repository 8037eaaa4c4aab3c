"""Says which toolsets are served at which MCP address."""

from starlette.routing import Route

from api.config.services import Services
from api.mcp_server.endpoint import McpEndpoint
from api.mcp_server.server import build_server
from api.oauth import paths
from api.oauth.keeper_endpoint import KeeperEndpoint
from api.toolsets.city import visitor
from api.toolsets.registry import TOOLSETS


def mcp_routes(services: Services) -> list[Route]:
    everything = McpEndpoint(build_server(services, list(TOOLSETS.values())))
    endpoints = {"/mcp": everything, "/api/mcp": everything}
    for name, toolset in TOOLSETS.items():
        endpoints[f"/mcp/{name}"] = McpEndpoint(build_server(services, [toolset]))
    endpoints["/mcp/visitor"] = McpEndpoint(build_server(services, [visitor.toolset]))
    endpoints["/mcp/exercise/{token}"] = endpoints["/mcp/exercise"]
    routes = [Route(path, endpoint, methods=["POST"]) for path, endpoint in endpoints.items()]

    signed_in = McpEndpoint(build_server(services, list(TOOLSETS.values()), signed_in=True))
    # Some clients look for the 401 with a GET.
    return [*routes, Route(paths.KEEPER, KeeperEndpoint(services, signed_in), methods=["POST", "GET"])]

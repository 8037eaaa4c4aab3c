"""Lists the routers of the learner's panel. They are loaded by the first request that is not MCP."""

from api.toolsets.lessons import chat_routes, notebook_routes, routes

ROUTERS = [routes.router, chat_routes.router, notebook_routes.router]

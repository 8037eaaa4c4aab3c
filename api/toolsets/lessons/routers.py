"""Lists the routers of the learner's panel. They are loaded by the first request that is not MCP."""

from api.toolsets.lessons import chat_routes, lesson_routes, notebook_routes

ROUTERS = [lesson_routes.router, chat_routes.router, notebook_routes.router]

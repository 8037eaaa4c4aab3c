"""Holds four real MCP servers with fictional catalogues, and the city that a new install starts from."""

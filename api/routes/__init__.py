"""Serves everything that is not MCP, and guards every request."""

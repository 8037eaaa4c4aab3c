"""Assembles the FastAPI app that serves everything but MCP, and describes it in OpenAPI."""

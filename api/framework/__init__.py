"""Declares tools and runs them, the same way over MCP, HTTP and the terminal."""

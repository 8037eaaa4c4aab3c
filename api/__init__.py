"""Exposes the product as MCP tools, HTTP routes and commands. Only this package reads the environment."""

VERSION = "0.1.0"

"""The edge: settings, access, MCP tools, HTTP routes and the command line."""

VERSION = "0.1.0"

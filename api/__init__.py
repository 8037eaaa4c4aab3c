"""The edge: settings, access, MCP tools, HTTP routes and the command line."""

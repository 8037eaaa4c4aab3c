"""Serves `/mcp/keeper`: the same tools behind OAuth 2.1, so that the magic word is never typed in a chat."""

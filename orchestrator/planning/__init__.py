"""Turns a request into a plan: which entities and tools to call, and with what."""

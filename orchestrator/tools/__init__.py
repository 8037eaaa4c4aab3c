"""Holds what the city knows about the entities' tools."""

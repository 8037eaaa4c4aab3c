"""What the city knows about the entities' tools."""

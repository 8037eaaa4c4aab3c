"""The ways to reach an entity: Streamable HTTP and stdio."""

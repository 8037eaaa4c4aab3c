"""Carries messages to an entity, over Streamable HTTP or stdio."""

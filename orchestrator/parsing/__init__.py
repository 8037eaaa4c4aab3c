"""Turns an entity's reply into items."""

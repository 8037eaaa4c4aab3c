"""Reads what an entity answers to a booking or a cancellation."""

"""Confirms and cancels a stored booking at its entities."""

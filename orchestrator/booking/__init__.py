"""Prepares, confirms, reads and cancels a booking across entities."""

"""Bike hire."""

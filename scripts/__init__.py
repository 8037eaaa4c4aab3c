"""Drives the product as real processes, to check it."""

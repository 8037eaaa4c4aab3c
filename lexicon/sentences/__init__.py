"""Parses a sentence into a request."""

"""Presents the answer as data and as text."""

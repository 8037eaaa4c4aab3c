"""Holds the registered entities, and the index that finds them by tag and by word."""

"""Runs an exercise's tests, and says which TODO each result counts for."""

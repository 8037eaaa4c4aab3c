"""Reads an exercise's source: its TODOs, its tests and its API contract."""

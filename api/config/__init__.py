"""Reads the settings, and builds the stores and services from them."""

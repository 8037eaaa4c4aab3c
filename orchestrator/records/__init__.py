"""Holds the records that the city stores: entities and residents."""

"""Filters, ranks and combines the items."""

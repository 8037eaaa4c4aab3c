"""Checks that drive the product as real processes."""

"""The settings, and the stores and services that are built from them."""

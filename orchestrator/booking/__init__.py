"""Booking across entities with one confirmation: prepare, confirm, read and cancel."""

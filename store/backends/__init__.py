"""Implements the places that can hold documents: files, GitHub and Postgres."""

"""Stores versioned JSON documents in files, GitHub or Postgres."""

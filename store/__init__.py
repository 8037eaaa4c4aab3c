"""Versioned JSON documents, in files, GitHub or Postgres."""

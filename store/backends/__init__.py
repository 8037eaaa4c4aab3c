"""The places that can hold documents: files, GitHub and Postgres."""

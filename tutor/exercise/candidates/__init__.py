"""Stores candidates' invitations, logs and work."""

"""What is stored about candidates: their invitations, their logs and their work."""

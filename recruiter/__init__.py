"""Runs the recruiter's command, which reports on logs, grades submissions and exports the candidate's copy."""

"""Grades submissions by the recruiter's own tests, on the recruiter's machine."""

"""Tutors a candidate through an interview exercise with hints and no solution, and logs every call."""

"""Holds the two tutors, which know nothing of each other."""

"""Interview exercises: a tutor that gives hints and no solution, and a log of every call."""

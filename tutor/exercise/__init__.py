"""Interview exercises: hints without solutions, and a log."""

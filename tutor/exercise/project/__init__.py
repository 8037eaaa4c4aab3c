"""Reads an exercise from disk: its config, and which of its files a candidate may see."""

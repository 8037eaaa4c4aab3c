"""Keeps lessons' order and their evidence. The server judges no pedagogy, and runs no learner's code."""

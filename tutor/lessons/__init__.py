"""Lessons. The server keeps their order and their evidence; it judges no pedagogy and runs no learner's code."""

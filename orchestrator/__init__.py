"""Runs the city: it keeps who is registered, turns a request into an answer, and books."""

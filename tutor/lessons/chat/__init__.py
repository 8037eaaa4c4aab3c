"""Runs the panel's built-in tutor, a tool-calling loop that lasts one request and keeps its state in the lesson."""

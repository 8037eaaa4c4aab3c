"""Reads numbers and expressions as people type them. Text is parsed as maths, and is never run as code."""

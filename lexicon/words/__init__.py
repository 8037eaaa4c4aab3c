"""Splits text into words and numbers, and compares their spellings."""

"""Declares the tools that clients see: those of the city, of lessons and of interview exercises."""

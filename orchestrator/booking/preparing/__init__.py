"""Turns picks into a stored booking: it finds the tool, its arguments, and what is still to be asked."""

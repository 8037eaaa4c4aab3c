"""Takes a stranger's server from submission to approval."""

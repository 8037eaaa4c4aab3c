"""Documents as commits, through GitHub's Contents API."""

"""Stores documents as commits, through GitHub's Contents API."""

"""Entities behind OAuth: the keeper connects one, and the city keeps and refreshes its tokens."""

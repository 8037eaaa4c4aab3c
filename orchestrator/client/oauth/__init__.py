"""Signs in to entities that are behind OAuth, and keeps and refreshes their tokens."""

"""The tools that clients see: the city, lessons and interview exercises."""

"""From a stored booking to the entities and back: confirming and cancelling."""

"""From a stored booking to the entities and back: confirming, cancelling, and reading their replies."""

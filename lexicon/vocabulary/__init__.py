"""Maps words to tags, from the bundled lists and the keeper's own."""

"""Each module finds one kind of value in a sentence."""

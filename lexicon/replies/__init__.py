"""Works out what the keys and values in an entity's reply mean."""

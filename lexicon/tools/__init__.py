"""Works out what a tool does and what its parameters mean."""

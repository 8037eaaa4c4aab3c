"""Words to meaning: tags, slots, and the aliases of parameters and fields. Pure functions over data files."""

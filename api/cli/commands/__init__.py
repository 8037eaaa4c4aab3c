"""One module for each `gta7` command."""

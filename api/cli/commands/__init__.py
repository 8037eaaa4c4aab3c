"""Each module is one `gta7` command, and its docstring is that command's help."""

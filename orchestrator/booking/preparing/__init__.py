"""From picks to a stored booking: which tool, with which arguments, and what is still to be asked."""

"""Who patrons are, and what their play is worth."""

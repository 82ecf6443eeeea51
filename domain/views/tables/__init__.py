"""How things stand at a table and in its shoe."""

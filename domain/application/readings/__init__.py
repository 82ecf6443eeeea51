"""What a shoe's readings do to its table."""

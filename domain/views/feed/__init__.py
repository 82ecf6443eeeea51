"""What happens at the tables, as messages for other systems."""

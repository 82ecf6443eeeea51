"""The read rows: their tables, and how each follows its aggregates."""

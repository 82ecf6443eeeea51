"""Checking a record that cannot be trusted: the deep check of a log, and that of a pack."""

"""Checking a record that cannot be trusted: the chain, checkpoints, the deep check and packs."""

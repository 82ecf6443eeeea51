"""Trays, slips, debts and theo."""

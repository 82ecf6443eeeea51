"""Counts, buy-ins, slips, marked commission and debts."""

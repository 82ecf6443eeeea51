"""Counts, buy-ins, markers, slips, marked commission and debts."""

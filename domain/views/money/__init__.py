"""Trays, slips, patrons and what their play is worth."""

"""Rounds as they are shown, found and exported."""

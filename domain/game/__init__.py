"""Baccarat itself: pure functions and values."""

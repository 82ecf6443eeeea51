"""Checking the log on request and at intervals, signing it, and packing evidence."""

"""Keeping screens live: following the log, and the streams that it wakes."""

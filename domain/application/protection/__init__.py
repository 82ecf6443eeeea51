"""Game protection: following the log, announcing findings, and working cases."""

"""Reports, and signing off a gaming day."""

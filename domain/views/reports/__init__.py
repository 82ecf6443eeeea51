"""Reports by gaming day. docs/reports.md defines the figures."""

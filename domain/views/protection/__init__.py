"""Findings and cases, and the analysis that findings are read from."""

"""What every page shares: the visitor, forms, formats, refusals and security."""

"""Everything that a person touches: the site, the API and the commands."""

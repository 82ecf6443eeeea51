"""Refereeing hand histories from elsewhere.

`files` turns bytes into rows of text, through `delimited`, `workbook` or `json_table`.
`spellings` reads one cell, `header` and `columns` work out which column holds what, `referee`
judges one row, and `history` runs them in that order.
"""

"""What revenue audit reads: boxes, the master report, cash, rolling play and the journal."""

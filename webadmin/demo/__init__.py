"""The simulated casino behind `sabot demo`."""

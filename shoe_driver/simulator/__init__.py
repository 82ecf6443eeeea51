"""The emulated shoe and its faults, and the simulated people around it."""

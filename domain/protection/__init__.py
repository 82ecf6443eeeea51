"""Game protection. The detectors are pure functions of closed rounds."""

"""From a shoe's bytes to readings: protocols, link, journal, feed and the simulator."""

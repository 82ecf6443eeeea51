"""The game, its record and the use cases. Knows neither the web nor the wire."""

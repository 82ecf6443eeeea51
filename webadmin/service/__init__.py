"""Running as a service: its processes, their log and the HTTP server."""

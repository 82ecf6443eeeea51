"""What a request may hold, by subject. Pages and the API parse with the same schemas."""

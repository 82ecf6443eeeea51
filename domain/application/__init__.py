"""The use cases, one module per subject. They are the only writer, and check who may do what."""

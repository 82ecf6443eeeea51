"""The durable log with its hash chain, and the little that is kept beside it."""

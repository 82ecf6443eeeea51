"""What templates need to draw roads, the felt and charts."""

"""Betting, dealing, rulings, and all that follows from them."""

"""Scenarios: scripts of rounds, played through emulated bytes, the decoder, Round and the store."""

"""Matters that need a person from the pit."""

from domain.application.alerts.answers import acknowledge, close

__all__ = ["acknowledge", "close"]

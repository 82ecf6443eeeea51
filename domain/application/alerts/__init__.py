"""Matters that need a person from the pit."""

from domain.application.alerts.answers import acknowledge, close, close_many

__all__ = ["acknowledge", "close", "close_many"]

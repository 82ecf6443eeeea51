"""Patrons: their seats, their names and their cash."""

from domain.application.patrons.identities import erase, identify, names_for, separate
from domain.application.patrons.seats import leave, seat

__all__ = ["erase", "identify", "leave", "names_for", "seat", "separate"]

"""The aggregates and their events. Importing this registers every topic that the log may hold."""

from domain.model import alert, note, profile, round, shoe, staff, table  # noqa: A004

__all__ = ["alert", "note", "profile", "round", "shoe", "staff", "table"]

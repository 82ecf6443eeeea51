"""Tables and their rules profiles."""

from domain.application.tables.settings import (
    add_table,
    change_table,
    profile_or_file,
    save_profile,
)

__all__ = ["add_table", "change_table", "profile_or_file", "save_profile"]

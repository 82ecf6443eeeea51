"""Refereeing a hand history that somebody has uploaded."""

from collections.abc import Mapping
from typing import IO

from domain.application.access import Actor, Permission
from domain.application.casino import Casino
from domain.application.use_cases import needs
from domain.files.histories.header import FIELDS
from domain.files.histories.history import UPLOAD_LIMITS, History


@needs(Permission.AUDIT)
def open_history(
    casino: Casino, actor: Actor, file: IO[bytes], columns: Mapping[str, str], encoding: str | None
) -> History:
    """`columns` gives fields their columns. An empty one leaves its field out."""
    casino.permit(actor, Permission.AUDIT)
    choices = [f"{field}={columns[field]}" for field in FIELDS if field in columns]
    return History(file, UPLOAD_LIMITS, choices, encoding)

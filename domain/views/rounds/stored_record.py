"""Reading a round's record back from its read row."""

import json
from typing import cast
from uuid import UUID

from domain.model.round import Round
from domain.model.round_state import Status
from domain.store.database import Connection
from domain.store.workspace import Workspace
from domain.views.rounds.record import RoundRecord, round_record


def record_in(sql: Connection, status: str, text: str) -> RoundRecord:
    """The record of the row with these two columns."""
    if status == Status.OPEN:
        return round_record(Workspace(sql).get(Round, UUID(text)))
    return cast(RoundRecord, json.loads(text))

"""The ways in which Sabot says no. Every message is written for the person who will read it."""

from domain.language import _, joined


class SabotError(Exception):
    """A refusal that names its cause. `code` is stable, for programs."""

    code = "error"

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.message = message  # unlike `str(error)`, it is not yet translated
        self.field = field


class BadValue(SabotError):
    code = "bad_value"


class OutsideLimits(BadValue):
    code = "outside_limits"

    def __init__(self, message: str, field: str | None = None, approval: str | None = None) -> None:
        super().__init__(message, field)
        self.approval = approval  # stands for exactly the stakes that the message names


class NotFound(SabotError):
    code = "not_found"


class NotSignedIn(SabotError):
    code = "not_signed_in"


class Forbidden(SabotError):
    code = "forbidden"


class WrongMoment(SabotError):
    code = "wrong_moment"


class LateBet(WrongMoment):
    code = "late_bet"


class Unconfirmed(WrongMoment):
    """It is hard to undo, so its effect is told first. The request is then sent again."""

    code = "unconfirmed_merge"

    def __init__(self, message: str, confirmation: str) -> None:
        super().__init__(message)
        self.confirmation = confirmation


class UnknownMember(Unconfirmed):
    """A number that nobody has would enrol a new member, and may only be mistyped."""

    code = "unknown_member"


class Overtaken(WrongMoment):
    """Somebody else, or the shoe, changed the round since the caller looked at it."""

    code = "overtaken"


class StoreUnavailable(SabotError):
    """The database is locked, full or away."""

    code = "store_unavailable"

    def __init__(self, cause: str, nothing_stored: bool = False) -> None:
        super().__init__(joined([cause, _("Nothing was stored.")]) if nothing_stored else cause)
        self.cause = cause
        self.nothing_stored = nothing_stored  # as far as whoever raised it knows


class DamagedLog(SabotError):
    code = "damaged_log"


class DamagedRows(DamagedLog):
    """What is damaged can be made again from the log."""

    def __init__(self, table: str, column: str | None = None) -> None:
        where = _("table {table}", table=table)
        if column:
            where = _("column {column} of {table}", column=column, table=table)
        text = _(
            "The read rows are damaged ({where}). Run `sabot rebuild` to make them again.",
            where=where,
        )
        super().__init__(text)

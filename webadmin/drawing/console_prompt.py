"""What the console tells its dealer to do next, and the buttons that do it."""

from datetime import datetime
from typing import NamedTuple

from domain.language import _
from domain.views.tables.prompt import Step
from domain.views.tables.table_view import TableView


class Said(NamedTuple):
    classes: str
    title: str
    detail: str | None
    closes_at: datetime | None = None  # of the betting, if it is counted down


class Button(NamedTuple):
    name: str  # of its handler in table/console.js
    label: str
    key: str = "Space"
    enabled: bool = True
    style: str = "primary"


_OPEN_TABLE = Button("open-table", _("Open the table"))
_TURNS = [
    Button("turn-player", _("Turn Player"), "[", style="player"),
    Button("turn-banker", _("Turn Banker"), "]", style="banker"),
    Button("turn-all", _("Turn all"), "T"),
]
_COLLECT = Button("collect", _("Collect commission"))
_NAME_SHOE = Button("name-shoe", _("Batch number"))
_NEW_SHOE = Button("new-shoe", _("New shoe"))
_REOPEN = Button("reopen-betting", _("Reopen bets"), "Shift+M", style="")
_CLOSE_BETTING = Button("close-betting", _("No more bets"), "M")
_NEXT_ROUND, _FIRST_ROUND = _("Next round"), _("First round")


def prompt(table: TableView, is_mine: bool, is_counted: bool) -> Said:
    """`is_counted` says that a count has covered the chips of the round that is being paid."""
    round_, step, place = table.round, table.prompt.step, table.prompt.place
    held = "held" if round_ and round_.holds else ""
    if not is_mine:
        return Said(held, *_to_a_visitor(table))
    side: str = place.side if place and step is Step.CARD else ""
    if round_ and round_.outcome and step is Step.PAY:
        side = round_.outcome.winner
    classes = f"step-{step} {side} {held}"
    if _lacks_batch(table) and step is Step.NEXT_ROUND:
        return Said(classes, _("Give the batch number"), _about_the_new_shoe(table))
    closes_at = round_.betting_closes_at if round_ and round_.takes_bets else None
    return Said(classes, table.prompt.text, _detail(table, is_counted), closes_at)


def next_steps(table: TableView, is_mine: bool) -> list[Button]:
    round_, shoe, step = table.round, table.shoe, table.prompt.step
    if not is_mine:
        label = _("Take over") if table.dealer else _("Sign in at {table}", table=table.name)
        return [Button("sign-in", label, enabled=table.settings.in_use)]
    if step is Step.OPEN_TABLE:
        return [_OPEN_TABLE]
    if step is Step.TURN:
        return _TURNS
    takes_bets = round_ is not None and round_.takes_bets
    if (
        not shoe
        or _lacks_batch(table)
        or (shoe.is_finished and table.can_move_on and not takes_bets)
    ):
        return [_COLLECT if table.tray.owed else _NAME_SHOE if _lacks_batch(table) else _NEW_SHOE]
    if round_ and round_.can_reopen_betting and not table.manual_entry:
        return [_REOPEN]
    if takes_bets:
        return [_CLOSE_BETTING]
    enabled = table.can_move_on and not shoe.burning and step is not Step.SUPERVISOR
    return [Button("next-round", _NEXT_ROUND if round_ else _FIRST_ROUND, enabled=enabled)]


def _lacks_batch(table: TableView) -> bool:
    shoe = table.shoe
    return shoe is not None and shoe.start_recorded and not shoe.batch and not table.round


def _to_a_visitor(table: TableView) -> tuple[str, str]:
    if not table.settings.in_use:
        title = _("{table} is out of use", table=table.name)
        return title, _("An admin can put it back in use, under Tables.")
    if table.dealer:
        title = _("{name} is dealing here", name=table.dealer)
        return title, _("Take over to relieve them. The shoe goes on.")
    return _("Sign in to deal"), _("Cards are recorded meanwhile, but no bets are taken.")


def _about_the_new_shoe(table: TableView) -> str:
    begun = _("A new shoe has begun")
    if reason := table.prompt.reason:
        begun = _("A new shoe has begun: {reason}", reason=reason)
    return (
        _("{sentence}. Collect the commission first", sentence=begun) if table.tray.owed else begun
    )


def _detail(table: TableView, is_counted: bool) -> str | None:
    round_ = table.round
    if round_ and table.prompt.step is Step.PAY:
        if round_.adjustments and all(debt.cleared_at for debt in round_.debts):
            return _("Corrected after payment. No chips are left to move")
        if round_.adjustments:
            return _("Corrected after payment: collect, then pay, then press Settle up")
        if is_counted and round_.outcome and not table.tray.owed:
            return _("The tray has been counted since this hand")
    return None if round_ and round_.holds else table.prompt.reason

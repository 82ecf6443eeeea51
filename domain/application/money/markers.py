"""Markers: chips against a member's signature, on credit or from their front money."""

from datetime import date

from domain.application.access import Actor, Permission
from domain.application.contexts import CommandContext
from domain.application.money.trays import open_tray, take_back, uncounted_tray
from domain.application.patrons.seats import occupant
from domain.application.rounds.play import Play
from domain.application.two_people import asker_and_supervisor
from domain.application.use_cases import command
from domain.errors import BadValue, Overtaken, WrongMoment
from domain.language import _
from domain.model.base import clean_text
from domain.model.book import Chair
from domain.model.buy_in import BuyIn
from domain.model.ledger import Flow
from domain.model.marker import Marker, Tender
from domain.model.wordings import Adjustment
from domain.views.money.markers import marker_numbered
from domain.views.patrons.identities import identity
from domain.views.rows.book_rows import last_marker_number, marker_with_key


@command(Permission.DEAL)
def issue_marker(
    context: CommandContext,
    table: str,
    chair: Chair,
    amount: int,
    key: str,
    tender: Tender,
    approver: Actor,
    patron: str | None = None,
) -> int:
    """By the dealer and a supervisor. `patron` is whom they saw there. Returns its number."""
    if tender is Tender.CASH:
        raise BadValue(_("A marker is never for cash."), "tender")
    play, key = Play.at(context, table), clean_text(key, "key", 80)
    dealer, supervisor = play.signers(approver)
    if served := marker_with_key(context.tx.sql, play.table.name, key):
        earlier = marker_numbered(context.tx, served)
        if (earlier.chair, earlier.amount, earlier.tender) != (chair, amount, tender):
            raise WrongMoment(_("That key was already used for a different marker."), "key")
        return served
    if context.tx.find(BuyIn, BuyIn.id_of(play.table.name, key)):
        raise WrongMoment(_("That key was already used for a different buy-in."), "key")
    tray, sitting = open_tray(play), play.table.seated.get(chair)
    who = sitting and identity(context.tx.sql, sitting.patron)
    if not (who and who.member_number):
        text = _(
            "A marker is for a member. Name the patron in seat {seat} first.", seat=chair.label
        )
        raise WrongMoment(text, "seat")
    if patron is not None and identity(context.tx.sql, patron).id != who.id:
        raise Overtaken(_("Somebody else is in seat {seat} now.", seat=chair.label))
    number, signed = last_marker_number(context.tx.sql) + 1, context.moment.caused_by(supervisor)
    to_whom = chair, occupant(play, chair)
    context.tx.add(
        Marker.issue(number, key, tender, tray, *to_whom, amount, dealer, context.today, signed)
    )
    tray.move(Flow.MARKER, amount, str(number), context.moment)
    return number


@command(Permission.DEAL)
def repay_marker(
    context: CommandContext, number: int, amount: int, key: str, outstanding: int | None = None
) -> None:
    """In cash chips. `outstanding` is what the screen showed, so that two cannot both enter it."""
    marker, key = marker_numbered(context.tx, number), clean_text(key, "key", 80)
    play = Play.as_party(context, marker.table)
    if marker.has_served(key, amount):
        return
    marker.check_outstanding(outstanding)
    tray, dealer = open_tray(play), play.table.dealer.now or context.actor.name
    marker.repay(amount, key, tray.number, dealer, context.today, context.moment)
    tray.move(Flow.REPAYMENT, amount, str(number), context.moment)


@command(Permission.SUPERVISE)
def transfer_marker(context: CommandContext, number: int, outstanding: int | None = None) -> None:
    """What is left of it is the cage's to collect. No chips move."""
    marker = marker_numbered(context.tx, number)
    if not (marker.transfer and outstanding in (None, marker.transfer.amount)):
        marker.check_outstanding(outstanding)
        marker.send_to_cage(context.today, context.moment)


@command(Permission.CAGE)
def receive_marker(context: CommandContext, number: int) -> None:
    marker_numbered(context.tx, number).receive(context.moment)


@command(Permission.DEAL)
def void_marker(context: CommandContext, number: int, reason: str, approver: Actor) -> None:
    """The chips never left the tray, or are back in it."""
    asker, supervisor = asker_and_supervisor(context, approver)
    marker = marker_numbered(context.tx, number)
    if marker.voiding and marker.voiding.reason == reason:
        return
    tray = uncounted_tray(Play.as_party(context, marker.table, asker), marker.period)
    marker.void(reason, asker.name, context.moment.caused_by(supervisor.name))
    cause = Adjustment.MARKER_VOIDED(number=number)
    take_back(context, tray, Flow.MARKER, marker.amount, str(number), marker.gaming_day, cause)


@command(Permission.DEAL)
def void_repayment(
    context: CommandContext, number: int, repayment: int, reason: str, approver: Actor
) -> None:
    asker, supervisor = asker_and_supervisor(context, approver)
    marker = marker_numbered(context.tx, number)
    repaid, earlier = marker.repayment(repayment), marker.void_repayments.get(repayment)
    if earlier and earlier.reason == reason:
        return
    tray = uncounted_tray(Play.as_party(context, marker.table, asker), repaid.period)
    marker.void_repayment(repayment, reason, asker.name, context.moment.caused_by(supervisor.name))
    day, cause = date.fromisoformat(repaid.gaming_day), Adjustment.REPAYMENT_VOIDED(number=number)
    take_back(context, tray, Flow.REPAYMENT, repaid.amount, str(number), day, cause)

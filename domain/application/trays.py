"""The tray: counts, slips, buy-ins and marked commission."""

from datetime import date

from domain.application import patrons
from domain.application.access import Actor, Permission, require
from domain.application.alerts import sound
from domain.application.casino import Casino, Work
from domain.application.ledger import adjust_day, tray_for
from domain.application.play import Play
from domain.errors import Forbidden, NotFound, Overtaken, WrongMoment
from domain.model.alert import AlertKind
from domain.model.base import typed_text
from domain.model.book import Chair
from domain.model.buy_in import BuyIn
from domain.model.signed_day import Difference
from domain.model.slip import Slip, SlipStatus
from domain.model.table import Table
from domain.model.tray import Chips, Flow, Purpose, Tray
from domain.views.directory import identified, named
from domain.views.rows.ledger_rows import last_slip_number, slip_with_key


def count(
    casino: Casino,
    actor: Actor,
    table: str,
    purpose: Purpose,
    chips: Chips | None,
    period: int,
    cosigner: Actor,
) -> int:
    """Signed by the table's dealer and a supervisor, either way round. Returns the variance.

    `period` is the number of the tray's period that the signers saw, 0 if it has none yet.
    """
    with casino.command(actor, Permission.DEAL) as work:
        play = Play(work, named(work.tx, Table, table))
        dealer, supervisor = _signers(work, play.table, actor, cosigner)
        if period != play.table.tray:
            raise Overtaken("The tray has been counted since you looked.")
        if purpose is Purpose.CLOSE:
            _check_play_is_over(play)
            play.end_empty_round("the table was closed", work.moment)
        tray, signed = tray_for(work, play.table, work.moment), work.moment.caused_by(supervisor)
        # A count at the day's end is never on the stroke, so it goes by the period's middle.
        middle = tray.created_on + (signed.at - tray.created_on) / 2 if tray.is_open else signed.at
        day = casino.installation.calendar.day_of(middle)
        variance = tray.take_count(purpose, chips, dealer, day, signed).variance
        work.tx.add(Tray.begin(tray.table, play.table.begin_tray(signed), tray, signed))
        if purpose is Purpose.CLOSE:
            for chair in list(play.table.seated):
                patrons.unseat(play, chair)
        if tray.counted_win is not None:
            difference = Difference(counted_win=tray.counted_win, variance=variance)
            adjust_day(work, day, tray.table, "The tray was counted", difference)
        if abs(variance) > casino.installation.variance_threshold:
            how = f"{casino.currency.shown(abs(variance))} {'short' if variance < 0 else 'over'}"
            sound(work, AlertKind.VARIANCE, f"The tray was counted {how}.", tray.table)
        return variance


def _signers(work: Work, table: Table, one: Actor, other: Actor) -> tuple[str, str]:
    dealer, supervisor = (other, one) if other.name == table.dealer.now else (one, other)
    if dealer.name != table.dealer.now or dealer.name == supervisor.name:
        raise Forbidden(f"A count is signed by the dealer at {table.name} and by a supervisor.")
    require(work.tx, dealer, Permission.DEAL)
    require(work.tx, supervisor, Permission.SUPERVISE)
    return dealer.name, supervisor.name


def _check_play_is_over(play: Play) -> None:
    if play.table.held:
        raise WrongMoment("A table with a held round cannot close.")
    if play.round and not play.round.is_closed and play.round.book.stakes:
        raise WrongMoment("There are bets on the table. Finish the round first.")


def buy_in(casino: Casino, actor: Actor, table: str, chair: Chair, amount: int, key: str) -> str:
    """An empty seat gets an anonymous patron, so that all cash is somebody's. Returns its id."""
    with casino.command(actor, Permission.DEAL) as work:
        work.tx.store_read_rows()
        play = Play.as_dealer(work, table)
        key = typed_text(key, "key", 80)
        if earlier := work.tx.find(BuyIn, BuyIn.id_of(play.table.name, key)):
            if (earlier.chair, earlier.amount) != (chair, amount):
                raise WrongMoment("That key was already used for a different buy-in.", "key")
            return str(earlier.id)
        tray, day = _open_tray(play), _today(work)
        patron = patrons.occupant(play, chair)
        taken = work.tx.add(BuyIn.take(tray, key, chair, patron, amount, day, work.moment))
        tray.move(Flow.DROP, amount, str(taken.id), work.moment)
        patrons.watch_cash(work, [patron], day, tray.table, more=amount)
        return str(taken.id)


def void_buy_in(casino: Casino, actor: Actor, buy_in_id: str, reason: str, approver: Actor) -> None:
    with casino.command(actor, Permission.DEAL) as work:
        require(work.tx, approver, Permission.SUPERVISE)
        taken = identified(work.tx, BuyIn, buy_in_id)
        if taken.void_reason == reason:
            return
        tray = _uncounted_tray(_as_party(work, actor, taken.table), taken.period)
        taken.void(reason, actor.name, work.moment._replace(by=approver.name))
        tray.move(Flow.DROP, -taken.amount, str(taken.id), work.moment)
        difference = Difference(drop=-taken.amount)
        adjust_day(work, taken.gaming_day, tray.table, "A buy-in was voided", difference)


def request_slip(
    casino: Casino, actor: Actor, table: str, flow: Flow, chips: Chips, key: str
) -> int:
    """Returns the slip's number."""
    with casino.command(actor, Permission.DEAL) as work:
        work.tx.store_read_rows()
        play, key = _as_party(work, actor, table), typed_text(key, "key", 80)
        tray = tray_for(work, play.table, work.moment)
        if served := tray.slip_keys.get(key) or slip_with_key(work.tx.sql, tray.table, key):
            earlier = _slip(work, served)
            if (earlier.flow, earlier.chips) != (flow, {d: n for d, n in chips.items() if n}):
                raise WrongMoment("That key was already used for a different slip.", "key")
            return earlier.number
        tray.check_open()
        number = last_slip_number(work.tx.sql) + 1
        slip = work.tx.add(Slip.request(number, tray.table, flow, chips, work.moment))
        tray.check_can_give(flow, slip.amount)
        tray.await_slip(number, key, work.moment)
        return number


def confirm_slip(casino: Casino, actor: Actor, number: int) -> None:
    """The chips have moved."""
    with casino.command(actor, Permission.DEAL) as work:
        slip = _slip(work, number)
        if slip.status is SlipStatus.CONFIRMED and slip.confirmed_by == actor.name:
            return
        tray = _open_tray(_as_party(work, actor, slip.table))
        slip.confirm(tray.number, _today(work), work.moment)
        tray.check_can_give(slip.flow, slip.amount)
        tray.release_slip(number, work.moment)
        tray.move(slip.flow, slip.amount, str(number), work.moment)


def void_slip(
    casino: Casino, actor: Actor, number: int, reason: str, approver: Actor | None = None
) -> None:
    """By a supervisor. Once it is confirmed, `actor` asks and `approver` is the supervisor."""
    with casino.command(actor, Permission.DEAL) as work:
        slip, supervisor = _slip(work, number), approver or actor
        require(work.tx, supervisor, Permission.SUPERVISE)
        if (slip.voided_by, slip.void_reason) == (supervisor.name, reason):
            return
        play, was = _as_party(work, actor, slip.table), slip.status
        slip.void(
            reason, actor.name if approver else None, work.moment._replace(by=supervisor.name)
        )
        if was is SlipStatus.REQUESTED or slip.gaming_day is None:
            _open_tray(play).release_slip(number, work.moment)
            return
        _uncounted_tray(play, slip.period).move(slip.flow, -slip.amount, str(number), work.moment)
        fill = slip.flow is Flow.FILL
        difference = Difference(fills=-slip.amount) if fill else Difference(credits=-slip.amount)
        adjust_day(work, slip.gaming_day, slip.table, f"Slip {number} was voided", difference)


def collect_commission(casino: Casino, actor: Actor, table: str, chair: Chair, amount: int) -> bool:
    """False if the chair owed nothing."""
    with casino.command(actor, Permission.DEAL) as work:
        return _clear_commission(Play.as_dealer(work, table), chair, amount, None)


def waive_commission(
    casino: Casino, actor: Actor, table: str, chair: Chair, amount: int, reason: str
) -> bool:
    """False if the chair owed nothing."""
    with casino.command(actor, Permission.SUPERVISE) as work:
        play = Play(work, named(work.tx, Table, table))
        if play.table.dealer.now == actor.name:
            raise Forbidden("A supervisor who is dealing cannot waive that table's commission.")
        return _clear_commission(play, chair, amount, reason)


def _clear_commission(play: Play, chair: Chair, amount: int, waiver: str | None) -> bool:
    if play.tray is None or chair not in play.tray.owed:
        return False
    play.tray.clear_commission(chair, amount, _today(play.work), waiver, play.work.moment)
    return True


def _as_party(work: Work, actor: Actor, table: str) -> Play:
    play = Play(work, named(work.tx, Table, table))
    play.check_dealer(or_supervisor=actor)
    return play


def _open_tray(play: Play) -> Tray:
    tray = tray_for(play.work, play.table, play.work.moment)
    tray.check_open()
    return tray


def _uncounted_tray(play: Play, period: int | None) -> Tray:
    if period != play.table.tray:
        raise WrongMoment("The tray has been counted since, so this can no longer be voided.")
    return _open_tray(play)


def _slip(work: Work, number: int) -> Slip:
    slip = work.tx.find(Slip, Slip.id_of(number))
    if slip is None:
        raise NotFound(f"There is no slip {number}.")
    return slip


def _today(work: Work) -> date:
    return work.casino.installation.calendar.day_of(work.moment.at)

"""What the dealer does at the table, apart from bets. Doing any of it twice changes nothing."""

from domain.application.access import Permission, require
from domain.application.alerts.raising import is_open, raise_alert
from domain.application.contexts import CommandContext
from domain.application.rounds.play import Play
from domain.application.use_cases import command
from domain.errors import Forbidden, WrongMoment
from domain.game.cards import Card
from domain.game.drawing import Place, Side, next_place
from domain.language import _
from domain.model.alert import AlertKind
from domain.model.base import clean_text
from domain.model.deal import Origin
from domain.model.doubts import Doubt
from domain.model.round import Round
from domain.model.round_state import Status
from domain.model.situation import LinkState
from domain.model.wordings import Alarm, Hold, Refusal
from domain.views.directory import get_by_id


@command(Permission.DEAL)
def sign_in(context: CommandContext, table: str) -> None:
    """Take the table. If somebody is dealing there, this is the hand-over to their relief."""
    play = Play.at(context, table)
    play.table.change_dealer(context.actor.name, context.moment)
    if play.round:
        play.round.join(context.moment)


@command(Permission.DEAL)
def sign_out(context: CommandContext, table: str) -> None:
    """Leave the table. A supervisor may do it for a dealer who forgot."""
    play = Play.at(context, table)
    if play.table.dealer.now not in (None, context.actor.name):
        require(context.tx, context.actor, Permission.SUPERVISE)
    if play.round and play.round.status is Status.OPEN and play.round.book.stakes:
        raise WrongMoment(_("There are bets on the table. Finish the round, or hand over."))
    vacate(play)


def vacate(play: Play) -> None:
    """Bets that are down wait for a supervisor: with no dealer, nobody is there to pay them."""
    play.table.change_dealer(None, play.context.moment)
    if play.round:
        if play.round.book.stakes:
            text = Hold.NO_DEALER(who=play.context.moment.by)
            play.round.hold(Doubt.NO_DEALER, text, play.context.moment)
        play.doubt_unheard_bets(play.round, play.context.moment)


@command(Permission.DEAL)
def new_shoe(context: CommandContext, table: str, batch: str) -> None:
    play = Play.as_dealer(context, table)
    batch = clean_text(batch, "batch", 40)
    shoe = play.shoe
    # A shoe that announces itself may have begun its burn before the dealer says so.
    undealt = play.round is None or (play.round.number == 1 and not play.round.deal.has_cards)
    if shoe and shoe.start_recorded and undealt:
        same_cards = shoe.batch in (None, batch) or not (shoe.burned or play.round)
        if same_cards:
            shoe.name_batch(batch, context.moment)
            return
    if not (play.round and play.round.is_blank and play.round.status is Status.OPEN):
        _check_can_move_on(play)
    if play.tray and play.tray.owed:
        raise WrongMoment(_("Commission is still owed. Collect or waive it first."))
    play.check_no_backlog()
    play.start_shoe(context.moment, recorded=True, batch=batch)


@command(Permission.DEAL)
def name_batch(context: CommandContext, table: str, batch: str) -> None:
    """For a shoe that was dealt from before its batch number was given."""
    shoe, batch = Play.as_dealer(context, table).shoe, clean_text(batch, "batch", 40)
    if shoe is None:
        raise WrongMoment(_("No shoe is in use."))
    if shoe.batch not in (None, batch):
        raise WrongMoment(
            _(
                "Shoe {shoe} already has the batch number {batch}.",
                shoe=shoe.number,
                batch=shoe.batch,
            )
        )
    shoe.name_batch(batch, context.moment)


@command(Permission.DEAL)
def key_burn_card(context: CommandContext, table: str, face: Card) -> None:
    """The turned card of the burn: because it was unread, or during manual entry."""
    play = Play.as_dealer(context, table)
    shoe = play.current_shoe(context.moment)
    manual = play.table.manual_entry.now
    if shoe.burned[:1] == [face] and not (manual and shoe.burning):
        return
    if manual and shoe.burning and not shoe.burned:
        shoe.burn(face, context.moment)
    elif not (manual and shoe.burning and shoe.burn_size):
        shoe.key_turned_card(face, context.moment)
    while manual and shoe.burning:  # the rest go face down, so nobody can key them
        shoe.burn(None, context.moment)


@command(Permission.DEAL)
def cut_card(context: CommandContext, table: str) -> None:
    play = Play.as_dealer(context, table)
    if play.round is None:
        raise WrongMoment(_("No round has been dealt from this shoe."))
    # The dealer has no hand free until the round is over, so it counts for the latest one.
    play.current_shoe(context.moment).reach_cut_card(play.round.number, context.moment)


@command(Permission.DEAL)
def next_round(context: CommandContext, table: str) -> str:
    """Open betting. Returns the round's id."""
    play = Play.as_dealer(context, table)
    if play.round and play.round.takes_bets:
        if not context.has_backlog(play.table):
            play.renew_stale_round(context.moment)
        return str(play.round.id)
    _check_can_move_on(play)
    play.check_no_backlog()
    if play.shoe and play.shoe.burning:
        raise WrongMoment(_("Finish the burn first."))
    if play.shoe and play.shoe.is_finished:
        raise WrongMoment(_("That was the last hand. Start a new shoe."))
    return str(play.open_round(context.moment).id)


@command(Permission.DEAL)
def close_betting(context: CommandContext, round_id: str) -> None:
    play, round_ = _round_as_dealer(context, round_id)
    if round_.takes_bets:
        if play.extras_in_doubt():
            raise WrongMoment(_("Extra cards are waiting for a supervisor."))
        play.close_betting(round_, context.moment)


@command(Permission.DEAL)
def reopen_betting(context: CommandContext, round_id: str) -> None:
    """Take back "no more bets". Only a reader that is heard can vouch that no card has come."""
    play, round_ = _round_as_dealer(context, round_id)
    if not round_.takes_bets:
        play.check_no_backlog()
        if play.link(context.moment.at).state is not LinkState.LIVE:
            raise WrongMoment(_("Betting can be reopened only while the shoe is being read."))
    round_.reopen_betting(context.moment)


@command(Permission.DEAL)
def turn(context: CommandContext, round_id: str, side: Side | None = None) -> None:
    """Show concealed faces. On a held round a supervisor may do it too."""
    round_ = get_by_id(context.tx, Round, round_id)
    take = Play.as_party if round_.status is Status.HELD else Play.as_dealer
    take(context, round_.table)
    round_.turn(side, context.moment)


@command(Permission.DEAL)
def key_card(context: CommandContext, round_id: str, place: Place, face: Card) -> None:
    """Manual entry. Naming the place makes a double tap harmless."""
    play, round_ = _round_as_dealer(context, round_id)
    deal = round_.deal
    if deal.origins.get(place) is Origin.KEYED and deal.layout[place] == face:
        return
    allowed_by = play.table.manual_entry.now
    if allowed_by is None:
        raise WrongMoment(_("Manual entry is off. A supervisor can allow it."))
    if allowed_by == context.actor.name:
        raise Forbidden(Refusal.MANUAL_CARDS())
    if round_.status is not Status.OPEN:
        raise WrongMoment(_("This round is {status}.", status=round_.status.word))
    if round_.conceals_faces:
        raise WrongMoment(_("Turn the cards first."))
    round_ = play.renew_stale_round(context.moment) or round_
    deal = round_.deal
    play.close_betting(round_, context.moment)
    due = next_place(deal.layout)
    if place is not due:
        raise WrongMoment(
            _("The next card is {place}.", place=due.label) if due else _("No card is due."),
            "place",
        )
    if place is Place.P1:
        play.resolve_earlier_extras(round_, face, context.moment)
    play.deal(round_, face, Origin.KEYED, context.moment)
    round_.turn(None, context.moment)


@command(Permission.DEAL)
def call_supervisor(context: CommandContext, table: str, reason: str = "") -> None:
    play = Play.as_dealer(context, table)
    reason = clean_text(reason, "reason", 300, required=False)
    if not is_open(context, AlertKind.CALL, play.table.name):
        who = context.actor.name
        text = Alarm.CALL_WITH_REASON(who=who, reason=reason) if reason else Alarm.CALL(who=who)
        about = play.round.id if play.round else None
        raise_alert(context, AlertKind.CALL, text, play.table.name, about)


@command(Permission.DEAL)
def hold_round(context: CommandContext, round_id: str, reason: str) -> None:
    """For what no reader can see, such as a card laid on the wrong hand."""
    round_ = get_by_id(context.tx, Round, round_id)
    play = Play.as_party(context, round_.table)
    if round_.is_closed:
        raise WrongMoment(
            _("This round is {status}. Ask for a correction instead.", status=round_.status.word)
        )
    text = Hold.CALLED(who=context.actor.name, reason=clean_text(reason, "reason", 300))
    round_.hold(Doubt.CALLED, text, context.moment)
    play.doubt_unheard_bets(round_, context.moment)


def _round_as_dealer(context: CommandContext, round_id: str) -> tuple[Play, Round]:
    round_ = get_by_id(context.tx, Round, round_id)
    return Play.as_dealer(context, round_.table), round_


def _check_can_move_on(play: Play) -> None:
    if round_ := play.unfinished:
        if round_.holds:
            raise WrongMoment(_("Round {round} is held: wait for the ruling.", round=round_.number))
        raise WrongMoment(_("Round {round} is not finished.", round=round_.number))
    if play.extras_in_doubt():
        raise WrongMoment(_("Extra cards are waiting for a supervisor."))

"""A round's betting: taking bets within the limits, and ending it."""

from domain.errors import LateBet, WrongMoment
from domain.language import _
from domain.model import round_events as events
from domain.model.base import Moment
from domain.model.book import (
    MAX_ENTRIES,
    Chair,
    Stakes,
    changes_between,
    check_spots,
    spot_of,
)
from domain.model.limits import check_approved, stakes_outside, totals_outside
from domain.model.rolling import Programme
from domain.model.round_state import RoundState
from domain.model.terminal import COUNTDOWN, AtTerminal


class RoundBetting(RoundState):
    def bet(
        self,
        wanted: Stakes,
        key: str,
        request: str,
        moment: Moment,
        approver: str | None = None,
        undoes: str | None = None,
        approval: str | None = None,
        kept_minimums: Stakes | None = None,
        terminal: AtTerminal | None = None,
    ) -> None:
        """Set the stake of each spot in `wanted`, all of them or none."""
        if self.book.has_served(key, request):
            return
        self.check_keyed()
        check_spots(wanted, self.rules, [terminal.seat] if terminal else ())
        if not self.takes_bets or self.is_time_up(moment.steady):
            raise LateBet(_("No more bets: betting on this round has closed."))
        if len(self.book.entries) >= MAX_ENTRIES:
            raise WrongMoment(
                _("A round takes at most {most:,} changes of its bets.", most=MAX_ENTRIES)
            )
        book, terms = self.book, (self.rules, self.currency)
        # An undo only brings back what was accepted, unless others have bet meanwhile.
        breaches = [] if undoes else stakes_outside(wanted, *terms, kept_minimums)
        if not undoes or any(entry.by != moment.by for entry in book.entries.values()):
            breaches += totals_outside(book.stakes, wanted, *terms)
        if breaches:
            check_approved(breaches, approver, approval)
        changes = changes_between({spot: book.stakes.get(spot, 0) for spot in wanted}, wanted)
        others = [c for c in changes if book.entered_by.get(spot_of(c), set()) - {moment.by}]
        owners = {name for c in others for name in book.entered_by[spot_of(c)] if name != moment.by}
        if terminal and terminal.seat not in self.terminals:
            self._record(events.TerminalTaken, moment, slot=1, **terminal._asdict())
        self._record(
            events.BetsChanged,
            moment,
            key=key,
            request=request,
            changes=changes,
            undoes=undoes,
            approved_by=approver if breaches else None,
        )
        if others:
            self._record(events.OthersBetChanged, moment, changes=others, entered_by=sorted(owners))

    def check_terminal(self, terminal: AtTerminal, device: str) -> None:
        """A terminal has one patron in a round, so that its money has one wallet to go to."""
        if user := self.terminals.get(terminal.seat):
            patron = self.patrons.get(Chair(terminal.seat))
            if (*user, patron) != (device, terminal.reference, terminal.patron):
                text = _("That terminal has bet on this round for somebody else.")
                raise WrongMoment(text, "reference")

    def close_if_time_is_up(self, moment: Moment) -> None:
        if self.is_time_up(moment.steady):
            self.close_betting(moment.caused_by(COUNTDOWN))

    def set_programme(self, chair: Chair, programme: Programme | None, moment: Moment) -> None:
        if self.is_closed:
            return
        if any(spot.chair == chair for spot in self.book.stakes):
            raise WrongMoment(_("Seat {seat} has a bet on this round.", seat=chair.seat))
        terms = list(programme) if programme else None
        self._record(events.ProgrammeSet, moment, programme=terms, **chair._asdict())

    def check_keyed(self) -> None:
        if not self.keyed:
            raise WrongMoment(_("Bets are not keyed at this table."))

    def note_late_bet(self, key: str, request: str, moment: Moment) -> None:
        if key not in self.book.refused_keys and len(self.book.refused_keys) < MAX_ENTRIES:
            self._record(events.LateBetRefused, moment, key=key, request=request)

    def close_betting(self, moment: Moment) -> None:
        if not (self.betting_closed or self.is_closed):
            self._record(events.BettingClosed, moment)

    def reopen_betting(self, moment: Moment) -> None:
        self.close_if_time_is_up(moment)
        if self.takes_bets:
            return
        if not self.can_reopen_betting:
            raise WrongMoment(_("Betting cannot be reopened once a card may have left the shoe."))
        self._record(events.BettingReopened, moment)

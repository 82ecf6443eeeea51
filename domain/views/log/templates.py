"""How the log words each event. `sentences.py` fills in the values."""

from domain.language import N_
from domain.model import (
    alert,
    audited_day,
    box,
    buy_in,
    case,
    debt_events,
    marker,
    note,
    patron,
    procedures,
    profile,
    shoe,
    signed_day,
    slip,
    staff,
    table,
    tray,
    visit,
)
from domain.model import round_events as round_
from domain.model.base import Event
from domain.model.deal import Origin
from domain.model.terminal import COUNTDOWN

_REASON = N_("Reason: {reason}")
_ALWAYS: dict[type[Event], str] = {
    round_.DealerJoined: N_("{by} took over as dealer."),
    round_.OthersBetChanged: N_("{by} changed a bet that {entered_by} had entered: {changes}."),
    round_.LimitsPassed: N_("{by} let a correction pass the limits: {changes}."),
    round_.TerminalTaken: N_("{by} bets at {seat} for its reference {reference}."),
    staff.TablesSet: N_("{by} gave the device these tables: {after}."),
    round_.BettingReopened: N_("{by} reopened the betting."),
    round_.LateBetRefused: N_("A late request by {by} was refused: {request}."),
    round_.LateBetFound: N_(
        "A card left the shoe at this time, before the last change to the bets."
    ),
    round_.BetsDoubted: N_(
        "The shoe was not heard during {entries} to the bets, so the first card may have come "
        "before."
    ),
    round_.Voided: N_("The round is void. Stakes returned: {returned}."),
    round_.RecordDoubled: N_("The record of {face} came twice, faster than a card can be drawn."),
    round_.Overflowed: N_(
        "More cards came than a shoe holds. Further ones are only in the journal."
    ),
    round_.CardQueued: N_("During the hold, {face} came and waits for a place."),
    round_.ShoeResultRead: N_("The shoe says {result}."),
    round_.HandCutShort: N_("The hand ended unfinished: {cause}."),
    round_.GapNoticed: N_("Readings may have been lost: {cause}."),
    round_.ReadingNoted: "{text}",
    round_.ExtraCardBurned: N_("The extra card was burned: {face}."),
    round_.ExtraCardPlaced: N_("The extra card was this hand's own, by the ruling."),
    round_.ExtraCardCarried: N_("The extra card joined a later round."),
    round_.ExtraCardsRuled: N_("{by} ruled that the extra card be {fate}. Reason: {reason}"),
    round_.Held: N_("The round is held. {text}"),
    round_.RulingProposed: N_("{by} proposed: {action}. Reason: {reason}"),
    round_.ProposalDeclined: N_("{by} declined the proposal. Reason: {reason}"),
    round_.NoteAdded: N_("{by} noted: {text}"),
    round_.Reviewed: N_("{by} marked the round reviewed."),
    debt_events.ChipsOwed: N_("To settle up: {dues}."),
    debt_events.DebtSettled: N_("{by} settled up: {due}."),
    debt_events.DebtWrittenOff: N_("{by} wrote off, with {asked_by}: {due}. Reason: {reason}"),
    shoe.BatchNamed: N_("{by} gave the cards' batch as {after}."),
    shoe.TurnedCardKeyed: N_("{by} keyed the turned card as {face}."),
    shoe.CutCardReached: N_("The cut card came out. Round {last_round} is the last."),
    shoe.RoundBegun: N_("Round {number} began."),
    shoe.RoundCounted: N_("Round {number} took {cards} and {extra} extra."),
    shoe.GapNoticed: N_("Readings may have been lost: {cause}."),
    shoe.Ended: N_("The shoe ended with {cards} left."),
    table.Added: N_("{by} added table {name}."),
    table.SettingsChanged: N_("{by} changed the settings: {differences}."),
    table.RulesChanged: N_("{by} changed the rules: {differences}."),
    table.ShoeBegun: N_("Shoe {number} is in use."),
    table.TrayBegun: N_("Period {number} of the tray began."),
    table.Snapshot: N_("The state of {name} was restated."),
    profile.Added: N_("{by} added the rules profile {name}."),
    profile.Changed: N_("{by} changed the rules: {differences}."),
    staff.Added: N_("{by} added {name} as {role}."),
    staff.RoleChanged: N_("{by} changed the role from {before} to {after}."),
    staff.PasswordSet: N_("{by} set a new password."),
    alert.Raised: N_("Alert: {text}"),
    note.MembersImported: N_("{by} imported members: {added} new and {updated} changed."),
    patron.RemarkAdded: N_("{by} added a note on {who}."),
    alert.FindingRaised: N_("Alert: {text}"),
    alert.StaffNamed: N_("The finding now also names {staff}."),
    case.Opened: N_("{by} opened the case."),
    case.NoteAdded: N_("{by} noted: {text}"),
    case.StatusSet: N_("{by} marked the case {status}. Reason: {reason}"),
    case.RoundsAdded: N_("{by} added {rounds}."),
    case.RoundRemoved: N_("{by} took a round out."),
    case.StaffNamed: N_("The case now also names {staff}."),
    alert.Acknowledged: N_("{by} acknowledged the alert."),
    alert.Closed: N_("{by} closed the alert: {note}"),
    note.StrayReadingNoted: "{text}",
    note.AccessNoted: "{text}",
    tray.Begun: N_("Period {number} of the tray began."),
    tray.Moved: N_("The tray's {flow} changed by {amount}."),
    tray.SlipAwaited: N_("The tray waits for slip {number}."),
    tray.SlipReleased: N_("The tray no longer waits for slip {number}."),
    slip.Requested: N_("{by} requested slip {number}: a {flow} of {amount} at {table}."),
    slip.Confirmed: N_("{by} confirmed the slip."),
    buy_in.Taken: N_("Seat {seat} at {table} bought in for {amount}."),
    buy_in.Voided: N_(
        "{by} voided the buy-in of {amount} at seat {seat}, with {asked_by}. Reason: {reason}"
    ),
    slip.CageSigned: N_("{by} signed the slip for the cage."),
    marker.Issued: N_("{tender} {number}: {dealer} gave seat {seat} {amount} in chips, with {by}."),
    marker.Repaid: N_("{amount} of marker {number} was repaid in chips."),
    marker.RepaymentVoided: N_(
        "{by} voided a repayment of {amount} on marker {number}, with {asked_by}. Reason: {reason}"
    ),
    marker.Transferred: N_("{by} transferred {amount} of marker {number} to the cage."),
    marker.Received: N_("{by} signed for marker {number} at the cage."),
    marker.Voided: N_("{by} voided marker {number}, with {asked_by}. Reason: {reason}"),
    box.Begun: N_("{table} has a box {number}, for {gaming_day}."),
    box.Pulled: N_("The box was pulled, after period {period} of the tray."),
    box.Explained: N_("{by} explained the box's variance: {text}"),
    procedures.Begun: N_("The house began to set how it keeps its books."),
    procedures.Changed: N_("{by} changed how the books are kept: {differences}."),
    audited_day.Adjusted: N_("{cause} at {table}, after its day was audited."),
    signed_day.Signed: N_("{by} signed off the gaming day {day}."),
    signed_day.Adjusted: N_("{cause} at {table}, after its day was signed off."),
    patron.Arrived: N_("A record was begun for {who}."),
    patron.DetailsSet: N_("{by} entered the details of {who}."),
    patron.Recognised: N_("{by} recognised {who} as {known_as}."),
    patron.Separated: N_("{by} found that {who} is not {was_known_as}."),
    patron.Erased: N_("{by} erased the details of {who}."),
    visit.SatDown: N_("{patron} sat down at {table}, seat {seat}."),
    visit.Left: N_("The patron left."),
}
_DRAWN = {  # by origin: with its face, and without
    Origin.KEYED: (
        N_("{place} is {face}, keyed by {by}."),
        N_("{place} was drawn, keyed by {by}."),
    ),
    Origin.CARRIED: (
        N_("{place} is {face}, carried over."),
        N_("{place} was drawn, carried over."),
    ),
}
_COUNTED = {
    "open": N_("{dealer} and {by} counted {total} to open."),
    "shift": N_("{dealer} and {by} counted {total} at a change of shift."),
    "day_end": N_("{dealer} and {by} counted {total} at the day's end."),
    "close": N_("{dealer} and {by} counted {total} to close."),
}


def templates_for(event: Event) -> list[str]:
    """Whole sentences, in order. One that does not apply is empty."""
    if template := _ALWAYS.get(type(event)) or _of_cards(event) or _of_the_house(event):
        return [template]
    match event:
        case round_.BetsChanged():
            if event.undoes:
                what = N_("{by} undid their last entry. Now: {changes}.")
            elif any(change["before"] for change in event.changes):
                what = N_("{by} changed the bets: {changes}.")
            else:
                what = N_("{by} entered: {changes}.")
            return [what, _if(event.approved_by, N_("{approved_by} let it pass the limits."))]
        case round_.Settled():
            return [N_("{result}."), _of_payouts(event)]
        case round_.SettlementReversed():
            return [N_("The result was taken back."), _of_payouts(event)]
        case round_.Ruled():
            return [
                N_("{by} ruled, with {asked_by}: {action}.")
                if event.asked_by
                else N_("{by} ruled: {action}."),
                _if(event.before != event.after, N_("Before: {before}. After: {after}.")),
                _if(event.stood, N_("Let stand: {stood}.")),
                _if(event.struck, N_("Struck: {struck}.")),
                _if(event.changes, N_("Bets: {changes}.")),
                _if(event.spoiled, N_("Put aside: {spoiled}.")),
                _if(event.released, N_("Unplaced cards dealt as later rounds: {released}.")),
                _REASON,
            ]
        case shoe.CardBurned():
            return [N_("Burned {face}."), _if(event.done, N_("The burn is complete."))]
        case tray.Counted():
            off = (
                N_("It was {variance} short.")
                if event.variance < 0
                else N_("It was {variance} over.")
            )
            rolling = N_("Its rolling chips were out by {rolling_variance}.")
            return [
                _COUNTED[event.purpose],
                _if(event.variance, off),
                _if(event.rolling_variance, rolling),
            ]
        case box.Counted():
            off = (
                N_("It was {variance} short.")
                if event.variance < 0
                else N_("It was {variance} over.")
            )
            counted = N_("{by} and {witness} counted {total} in the box.")
            return [counted, _if(event.variance, off), _if(event.reason, _REASON)]
        case audited_day.Signed():
            missing = N_("Things that were still missing: {missing}.")
            return [N_("{by} signed the audited figures of {day}."), _if(event.missing, missing)]
        case slip.Voided() if event.asked_by:
            return [N_("{by} voided the slip, with {asked_by}."), _REASON]
        case slip.Voided():
            return [N_("{by} voided the slip."), _REASON]
    raise LookupError(f"No sentence tells of {event.TOPIC}.")


def _if(condition: object, template: str) -> str:
    return template if condition else ""


def _of_payouts(event: round_.Settled | round_.SettlementReversed) -> str:
    is_paying = isinstance(event, round_.Settled)
    if not event.bets:
        return N_("No bet was keyed.")
    if not any(bet["commission"] for bet in event.bets):
        if is_paying:
            return N_("Settled {bets}: {taken} taken, {paid} paid.")
        return N_("Reversed {bets}: {taken} taken, {paid} paid.")
    # Where commission is marked, that much more was handed over in chips.
    if is_paying:
        return N_("Settled {bets}: {taken} taken, {paid} won after {commission} commission.")
    return N_("Reversed {bets}: {taken} taken, {paid} won after {commission} commission.")


def _of_cards(event: Event) -> str | None:
    match event:
        case round_.Opened() if event.by:
            return N_("{by} opened round {number} of shoe {shoe}, under the rules “{rules}”.")
        case round_.Opened():
            return N_(
                "The shoe's first reading opened round {number} of shoe {shoe}, under the rules "
                "“{rules}”."
            )
        case round_.BettingClosed() if event.by == COUNTDOWN:
            return N_("The countdown closed betting.")
        case round_.BettingClosed():
            return (
                N_("{by} called no more bets.")
                if event.by
                else N_("The first card closed betting.")
            )
        case round_.CardDrawn():
            usual = N_("{place} is {face}."), N_("{place} was drawn.")
            return _DRAWN.get(Origin(event.origin), usual)[not event.face]
        case round_.FaceRead() if event.face:
            return N_("{place} was read as {face}.")
        case round_.FaceRead():
            return N_("{place} could not be read.")
        case round_.KeyedCardRead() if event.face:
            return N_("The shoe gave {face} for {place}, which people had decided.")
        case round_.KeyedCardRead():
            return N_("The shoe gave a card for {place}, which people had decided.")
        case round_.CardsTurned() if event.by:
            return N_("{cards}: turned by {by}.")
        case round_.CardsTurned():
            return N_("{cards}: turned with no dealer present.")
        case round_.ExtraCardDrawn() if event.face:
            return N_("An extra card was drawn outside the hand: {face}.")
        case round_.ExtraCardDrawn():
            return N_("An extra card was drawn outside the hand.")
        case shoe.Started() if not event.start_recorded:
            return N_("Shoe {number} at {table} was already in use when first seen.")
        case shoe.Started() if not event.by:
            return N_("The shoe started shoe {number} at {table}.")
        case shoe.Started() if event.batch:
            return N_("{by} started shoe {number} at {table}, with cards of batch {batch}.")
        case shoe.Started():
            return N_("{by} started shoe {number} at {table}.")
    return None


def _of_the_house(event: Event) -> str | None:
    match event:
        case table.DealerChanged() if event.after and event.before:
            return N_("{after} signed in at the table, relieving {before}.")
        case table.DealerChanged() if event.after:
            return N_("{after} signed in at the table.")
        case table.DealerChanged() if event.by != event.before:
            return N_("{before} left the table, signed out by {by}.")
        case table.DealerChanged():
            return N_("{before} left the table.")
        case table.LimitsSet() if event.kept:
            return N_("{by} set the limits to {after}. Seated patrons keep their minimums.")
        case table.LimitsSet():
            return N_("{by} set the limits to {after}.")
        case visit.Rated() if event.chips_out is None:
            return N_(
                "{by} rated the visit: {average_bet} a round, with {chips_in} in chips brought."
            )
        case visit.Rated():
            return N_(
                "{by} rated the visit: {average_bet} a round, with {chips_in} in chips brought "
                "and {chips_out} taken."
            )
        case patron.StatusSet() if event.until:
            return N_("{by} changed {who} from {before} to {after}, until {until}.")
        case patron.StatusSet():
            return N_("{by} changed {who} from {before} to {after}.")
        case staff.BadgeSet():
            return (
                N_("{by} set a badge and PIN.")
                if event.has_badge
                else N_("{by} took the badge away.")
            )
        case table.ManualEntrySet() if event.allowed:
            return N_("{by} allowed manual entry. Reason: {reason}")
        case table.ManualEntrySet():
            return N_("{by} ended manual entry.")
        case table.LinkChanged():
            return N_("The link is down: {problem}.") if event.problem else N_("The link is up.")
        case table.HoldTracked():
            return N_("Betting waits for a ruling.") if event.held else N_("A hold was lifted.")
        case table.SeatChanged() | round_.SeatChanged():
            return (
                N_("Seat {seat} is taken by {patron}.")
                if event.patron
                else N_("Seat {seat} is free.")
            )
        case table.ProgrammeSet() | round_.ProgrammeSet() if event.programme:
            return N_("{by} put seat {seat} on the programme {programme}, at {rate}%.")
        case table.ProgrammeSet() | round_.ProgrammeSet():
            return N_("Seat {seat} went back to cash chips.")
        case tray.MarkerTracked() if event.outstanding:
            return N_("Marker {number} is outstanding.")
        case tray.MarkerTracked():
            return N_("Marker {number} is no longer outstanding.")
        case staff.EnabledSet():
            return (
                N_("{by} enabled the account.") if event.after else N_("{by} disabled the account.")
            )
        case note.ClockStepped() if event.milliseconds < 0:
            return N_("A host's clock stepped back by {seconds} seconds.")
        case note.ClockStepped():
            return N_("A host's clock stepped forward by {seconds} seconds.")
        case tray.RoundBooked() if event.marked:
            return N_(
                "A round changed the house's win by {win}, of which {marked} is marked commission."
            )
        case tray.RoundBooked():
            return N_("A round changed the house's win by {win}.")
        case tray.CommissionCleared() if event.waiver:
            return N_("{by} waived {amount} of commission from seat {seat}. Reason: {waiver}")
        case tray.CommissionCleared():
            return N_("{by} collected {amount} of commission from seat {seat}.")
    return None

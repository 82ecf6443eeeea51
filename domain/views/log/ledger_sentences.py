"""The events of trays, slips, patrons and signed days, as sentences."""

from domain.game.money import Currency
from domain.model import buy_in, debt_events, patron, round_events, signed_day, slip, table, tray
from domain.model.base import Event
from domain.model.debt import Due
from domain.model.patron import short_name
from domain.views.money.debts import due_in_words

_PURPOSES = {
    "open": "to open",
    "shift": "at a change of shift",
    "day_end": "at the day's end",
    "close": "to close",
}


def of_the_ledger(event: Event, currency: Currency) -> str | None:
    of_money = _of_tray(event, currency) or _of_cash(event, currency) or _of_debts(event, currency)
    return of_money or _of_patrons(event)


def _of_debts(event: Event, currency: Currency) -> str | None:
    def told(due: Due) -> str:
        return due_in_words(**due, currency=currency)

    match event:
        case debt_events.ChipsOwed():
            return f"To settle up: {'; '.join(map(told, event.dues))}."
        case debt_events.DebtSettled():
            return f"{event.by} settled up: {told(event.due)}."
        case debt_events.DebtWrittenOff():
            who = f"{event.by} wrote off, with {event.asked_by}"
            return f"{who}: {told(event.due)}. Reason: {event.reason}"
    return None


def _of_tray(event: Event, currency: Currency) -> str | None:
    money = currency.shown
    match event:
        case tray.Begun() | table.TrayBegun():
            return f"Period {event.number} of the tray began."
        case tray.RoundBooked():
            marked = sum(mark["amount"] for mark in event.marked)
            owed = f", of which {money(marked)} is marked commission" if marked else ""
            return f"A round changed the house's win by {money(event.win)}{owed}."
        case tray.Moved():
            return f"The tray's {event.flow} changed by {money(event.amount)}."
        case tray.SlipAwaited():
            return f"The tray waits for slip {event.number}."
        case tray.SlipReleased():
            return f"The tray no longer waits for slip {event.number}."
        case tray.CommissionCleared():
            what = f"{money(event.amount)} of commission from seat {event.seat}"
            waived = f"{event.by} waived {what}. Reason: {event.waiver}"
            return waived if event.waiver else f"{event.by} collected {what}."
        case tray.Counted():
            found = f"{money(event.total)} {_PURPOSES[event.purpose]}"
            off = f"{money(abs(event.variance))} {'short' if event.variance < 0 else 'over'}"
            return f"{event.dealer} and {event.by} counted {found}" + (
                f": {off}." if event.variance else "."
            )
    return None


def _of_cash(event: Event, currency: Currency) -> str | None:
    match event:
        case slip.Requested():
            amount = currency.shown(tray.value_of(tray.chips_of(event.chips)))
            what = f"a {event.flow} of {amount} at {event.table}"
            return f"{event.by} requested slip {event.number}: {what}."
        case slip.Confirmed():
            return f"{event.by} confirmed the slip."
        case slip.Voided() | buy_in.Voided():
            what = "slip" if isinstance(event, slip.Voided) else "buy-in"
            asked = f", with {event.asked_by}" if event.asked_by else ""
            return f"{event.by} voided the {what}{asked}. Reason: {event.reason}"
        case buy_in.Taken():
            return (
                f"Seat {event.seat} at {event.table} bought in for {currency.shown(event.amount)}."
            )
        case signed_day.Signed():
            return f"{event.by} signed off the gaming day {event.day}."
        case signed_day.Adjusted():
            return f"{event.cause} at {event.table}, after its day was signed off."
    return None


def _of_patrons(event: Event) -> str | None:
    who = short_name(str(event.originator_id))
    match event:
        case round_events.SeatChanged() | table.SeatChanged():
            now = f"taken by {short_name(event.patron)}" if event.patron else "free"
            return f"Seat {event.seat} is {now}."
        case patron.Arrived():
            return f"{who} came for the first time."
        case patron.DetailsSet():
            return f"{event.by} entered the details of {who}."
        case patron.Recognised():
            return f"{event.by} recognised {who} as {short_name(event.known_as)}."
        case patron.Separated():
            return f"{event.by} found that {who} is not {short_name(event.was_known_as)}."
        case patron.Erased():
            return f"{event.by} erased the details of {who}."
        case patron.SatDown():
            return f"{short_name(event.patron)} sat down at {event.table}, seat {event.seat}."
        case patron.Left():
            return "The patron left."
    return None

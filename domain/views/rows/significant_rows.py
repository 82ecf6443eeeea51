"""The index of significant events: those that an auditor reads without looking for a round."""

from enum import StrEnum

from sqlalchemy import bindparam, func, select

from domain.clock import utc_text
from domain.model import (
    audited_day,
    box,
    buy_in,
    debt_events,
    marker,
    note,
    patron,
    procedures,
    profile,
    shoe,
    slip,
    staff,
    table,
    tray,
)
from domain.model import round_events as rounds
from domain.model.base import Aggregate, Event, Sourced
from domain.model.deal import Origin
from domain.model.ledger import Entered
from domain.model.note import Access
from domain.model.round import Round
from domain.model.round_state import Flag
from domain.model.ruling import Action
from domain.store.database import Connection
from domain.store.recorder import Logged, events_of
from domain.store.statements import Upsert, first_value
from domain.views.rows.schema import significant

_PUT = Upsert(significant, only=["dealer"])
_LAST_INDEXED = select(func.max(significant.c.version)).where(
    significant.c.aggregate == bindparam("aggregate")
)


class Significance(StrEnum):
    VOID = "void"
    CORRECTION = "correction"
    RULING = "ruling"
    PROPOSAL = "proposal"
    HOLD = "hold"
    MANUAL_CARD = "manual_card"
    MANUAL_ENTRY = "manual_entry"
    LATE_BET = "late_bet"
    LIMIT_APPROVAL = "limit_approval"
    LINK = "link"
    DEALER_CHANGE = "dealer_change"
    SIGN_IN = "sign_in"
    REFUSAL = "refusal"
    SETTINGS = "settings"
    STAFF = "staff"
    COUNT = "count"
    SLIP = "slip"
    WAIVER = "waiver"
    PATRON = "patron"
    CLOCK = "clock"
    BET_CHANGE = "bet_change"
    SETTLE_UP = "settle_up"
    MARKER = "marker"
    PROGRAMME = "programme"
    BOX = "box"
    AUDIT = "audit"


_OF_ROUND: dict[type[Event], Significance] = {
    rounds.Ruled: Significance.RULING,
    rounds.ExtraCardsRuled: Significance.RULING,
    rounds.RulingProposed: Significance.PROPOSAL,
    rounds.ProposalDeclined: Significance.PROPOSAL,
    rounds.Held: Significance.HOLD,
    rounds.LateBetRefused: Significance.LATE_BET,
    rounds.LateBetFound: Significance.LATE_BET,
    rounds.OthersBetChanged: Significance.BET_CHANGE,
    rounds.BettingReopened: Significance.BET_CHANGE,
    rounds.LimitsPassed: Significance.LIMIT_APPROVAL,
    debt_events.DebtSettled: Significance.SETTLE_UP,
    debt_events.DebtWrittenOff: Significance.SETTLE_UP,
    rounds.BetsDoubted: Significance.LATE_BET,
    rounds.GapNoticed: Significance.LINK,
    rounds.RecordDoubled: Significance.LINK,
}
_OF_HOUSE: dict[type[Event], Significance] = {
    table.LinkChanged: Significance.LINK,
    table.LimitsSet: Significance.SETTINGS,
    staff.BadgeSet: Significance.STAFF,
    staff.TablesSet: Significance.STAFF,
    note.MembersImported: Significance.PATRON,
    patron.StatusSet: Significance.PATRON,
    table.ManualEntrySet: Significance.MANUAL_ENTRY,
    table.DealerChanged: Significance.DEALER_CHANGE,
    note.AccessNoted: Significance.REFUSAL,
    note.ClockStepped: Significance.CLOCK,
    tray.Counted: Significance.COUNT,
    tray.CommissionCleared: Significance.WAIVER,
    buy_in.Voided: Significance.VOID,
    table.ProgrammeSet: Significance.PROGRAMME,
    procedures.Changed: Significance.SETTINGS,
    **dict.fromkeys((marker.Voided, marker.RepaymentVoided), Significance.VOID),
    **dict.fromkeys(
        (marker.Issued, marker.Repaid, marker.Transferred, marker.Received), Significance.MARKER
    ),
    **dict.fromkeys((box.Counted, box.Explained), Significance.BOX),
    **dict.fromkeys((audited_day.Signed, audited_day.Adjusted), Significance.AUDIT),
    **dict.fromkeys(
        (slip.Requested, slip.CageSigned, slip.Confirmed, slip.Voided), Significance.SLIP
    ),
    **dict.fromkeys(
        (patron.DetailsSet, patron.Recognised, patron.Separated, patron.Erased), Significance.PATRON
    ),
    **dict.fromkeys(
        (table.Added, table.SettingsChanged, table.RulesChanged, profile.Added, profile.Changed),
        Significance.SETTINGS,
    ),
    **dict.fromkeys(
        (staff.Added, staff.RoleChanged, staff.EnabledSet, staff.PasswordSet), Significance.STAFF
    ),
}
_OF_ACCESS: dict[str, Significance] = {
    **dict.fromkeys((Access.SIGNED_IN, Access.SIGNED_OUT), Significance.SIGN_IN),
    **dict.fromkeys((Access.GRANTED, Access.REVOKED), Significance.STAFF),
}
_LONGEST_BURN_EVENTS = 32


def project_significant(sql: Connection, aggregate: Aggregate) -> None:
    if isinstance(aggregate, Round):
        if aggregate.flags or aggregate.holds or aggregate.is_notable:
            _index_round(sql, aggregate)
    elif isinstance(aggregate, shoe.Shoe) and aggregate.turned_card_keyed:
        keyed = events_of(sql, aggregate.id, (shoe.TurnedCardKeyed,), up_to=_LONGEST_BURN_EVENTS)
        for logged in keyed:
            place = {"table_name": aggregate.table, "shoe": aggregate.number}
            _save(sql, logged, Significance.MANUAL_CARD, **place, dealer=logged.event.by)
    elif _has_house_events(aggregate):
        _index_house(sql, aggregate)


def _has_house_events(aggregate: Aggregate) -> bool:
    if isinstance(aggregate, tray.Tray):  # which every round changes
        return bool(aggregate.count or aggregate.waivers)
    ledger = (
        slip.Slip
        | Entered
        | patron.Patron
        | box.Box
        | audited_day.AuditedDay
        | procedures.Procedures
    )
    return isinstance(aggregate, table.Table | staff.Staff | profile.Profile | note.Note | ledger)


def _index_round(sql: Connection, round_: Round) -> None:
    kinds = dict(_OF_ROUND)
    if Flag.MANUAL_CARD in round_.flags:
        kinds[rounds.CardDrawn] = Significance.MANUAL_CARD
    if Flag.OUTSIDE_LIMITS in round_.flags:
        kinds[rounds.BetsChanged] = Significance.LIMIT_APPROVAL
    sought = list(kinds)
    if Flag.CORRECTED in round_.flags:
        sought.append(rounds.Settled)
    was_settled = False
    for logged in events_of(sql, round_.id, tuple(sought), up_to=round_.version):
        event, approver = logged.event, None
        kind = kinds.get(type(event))
        match event:
            case rounds.Settled():
                was_settled = True
            case rounds.Ruled() if event.action == Action.VOID:
                kind, approver = Significance.VOID, event.by
            case rounds.Ruled() if was_settled:
                kind, approver = Significance.CORRECTION, event.by
            case rounds.Ruled() if event.action == Action.KEY_IN:
                kind, approver = Significance.MANUAL_CARD, event.by
            case rounds.Ruled() | rounds.ExtraCardsRuled():
                approver = event.by
            case rounds.LimitsPassed() | debt_events.DebtWrittenOff():
                approver = event.by
            case rounds.BetsChanged():
                kind, approver = kind if event.approved_by else None, event.approved_by
            case Sourced() if round_.is_concealed:
                kind = None  # even their number would tell of the hand
            case rounds.CardDrawn() if event.origin != Origin.KEYED:
                kind = None
        if kind:
            place = {"table_name": round_.table, "shoe": round_.shoe, "number": round_.number}
            _save(sql, logged, kind, **place, dealer=round_.dealer, approver=approver)


def _index_house(sql: Connection, aggregate: Aggregate) -> None:
    """A table lives for years, so only its events since the last one indexed are read."""
    indexed = first_value(sql, _LAST_INDEXED, {"aggregate": aggregate.id.hex}) or 0
    match aggregate:
        case table.Table():
            about = {"table_name": aggregate.name}
        case slip.Slip():
            about = {"table_name": aggregate.table, "subject": f"Slip {aggregate.number}"}
        case marker.Marker() | box.Box():
            about = {"table_name": aggregate.table, "subject": str(aggregate.number)}
        case audited_day.AuditedDay():
            about = {"subject": str(aggregate.day)}
        case tray.Tray() | Entered():
            about = {"table_name": aggregate.table}
        case _:
            about = {"subject": aggregate.name} if hasattr(aggregate, "name") else {}
    for logged in events_of(sql, aggregate.id, tuple(_OF_HOUSE), indexed, aggregate.version):
        event, dealer, approver = logged.event, None, None
        kind = _OF_HOUSE[type(event)]
        match event:
            case note.AccessNoted():
                kind = _OF_ACCESS.get(event.what, kind)
            case table.DealerChanged():
                dealer = event.after or event.before
            case tray.CommissionCleared() if not event.waiver:
                continue
            case tray.Counted() | marker.Issued():
                dealer, approver = event.dealer, event.by
            case table.ManualEntrySet() | tray.CommissionCleared() | slip.Confirmed():
                approver = event.by
            case slip.Voided():
                approver = event.by
            case _ if kind is Significance.VOID:
                approver = event.by
        _save(sql, logged, kind, **about, dealer=dealer, approver=approver)


def _save(sql: Connection, logged: Logged, kind: Significance, **columns: object) -> None:
    event = logged.event
    row = {
        "position": logged.position,
        "kind": kind,
        "at": utc_text(event.timestamp),
        "aggregate": str(event.originator_id).replace("-", ""),
        "version": event.originator_version,
    }
    sql.execute(_PUT, dict.fromkeys(significant.c.keys()) | row | columns)

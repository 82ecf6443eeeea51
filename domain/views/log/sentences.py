"""Every event as a sentence. The caller has already decided that it may be shown.

A template names the event's own fields, a value that `_values_of` works out from them, or one that
`_from_aggregate` finds.
"""

import tomllib
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from domain.game.cards import face_of
from domain.game.drawing import PLACES, Place, Side
from domain.game.money import Currency
from domain.game.outcome import result_text
from domain.game.stored_rules import stored_rules
from domain.language import Text, _, joined, ngettext
from domain.model import (
    alert,
    box,
    buy_in,
    case,
    debt_events,
    marker,
    note,
    procedures,
    profile,
    shoe,
    slip,
    staff,
    table,
    tray,
)
from domain.model import round_events as round_
from domain.model.base import Event
from domain.model.book import Chair, in_words
from domain.model.deal import Fate
from domain.model.debt import Due
from domain.model.ledger import Flow
from domain.model.message import WORDINGS, Message
from domain.model.patron import MemberStatus, StatusSet, short_name
from domain.model.round import Round
from domain.model.ruling import Action
from domain.model.staff import Role
from domain.store.aggregate_cache import AggregateCache
from domain.views.log.templates import templates_for
from domain.views.money.debts import due_in_words

_AMOUNTS = (
    "amount",
    "returned",
    "total",
    "win",
    "average_bet",
    "chips_in",
    "chips_out",
    "rolling_variance",
)


def sentence(event: Event, currency: Currency, cache: AggregateCache) -> str:
    templates = [template for template in templates_for(event) if template]
    values = _fields_of(event, currency) | _values_of(event, currency)
    values |= _from_aggregate(event, currency, cache)
    return Text(
        lambda catalogue: " ".join(catalogue.gettext(t).format_map(values) for t in templates)
    )


def _from_aggregate(event: Event, currency: Currency, cache: AggregateCache) -> dict[str, Any]:
    """What the event leaves unsaid, such as a buy-in's seat or the house's names for its bets."""

    def labels() -> dict[str, str]:
        return cache.get(Round, event.originator_id).rules.own_labels

    def owed(dues: list[Due]) -> str:
        is_stake = any(debt.is_stake for debt in cache.get(Round, event.originator_id).debts)
        return joined((due_in_words(**d, is_stake=is_stake, currency=currency) for d in dues), "; ")

    match event:
        case debt_events.ChipsOwed():
            return {"dues": owed(event.dues)}
        case debt_events.DebtSettled() | debt_events.DebtWrittenOff():
            return {"due": owed([event.due])}
        case marker.Issued():
            return {"tender": marker.Tender(event.tender).label}
        case _ if event.TOPIC.startswith("Marker."):
            return {"number": cache.get(marker.Marker, event.originator_id).number}
        case buy_in.Voided():
            cash = cache.get(buy_in.BuyIn, event.originator_id)
            return {"seat": cash.chair.label, "amount": currency.shown(cash.amount)}
        case round_.LateBetRefused(request=Message() as asked) if "bet" in asked.values:
            bet = labels().get(kind := asked.values["bet"], kind)
            return {"request": WORDINGS[asked.code](**{**asked.values, "bet": bet})}
    changes = getattr(event, "changes", None)
    return {"changes": in_words(changes or [], currency, labels() if changes else {})}


def _fields_of(event: Event, currency: Currency) -> dict[str, Any]:
    """Fields of one name are shown alike in every event."""
    fields = dict(vars(event))
    fields |= {
        name: currency.shown(fields[name]) for name in _AMOUNTS if fields.get(name) is not None
    }
    fields |= {n: _numbers(fields[n]) for n in ("entries", "stood", "struck") if n in fields}
    if "face" in fields:
        fields["face"] = _card(fields["face"])
    if "place" in fields:
        fields["place"] = Place(fields["place"]).label
    if "seat" in fields:
        fields["seat"] = Chair(fields["seat"], fields["slot"]).label
    if "flow" in fields:
        fields["flow"] = Flow(fields["flow"]).word
    for name in ("patron", "known_as", "was_known_as"):
        if fields.get(name):
            fields[name] = short_name(fields[name])
    return fields


def _values_of(event: Event, currency: Currency) -> dict[str, Any]:
    match event:
        case round_.Opened():
            return {"rules": stored_rules(event.rules).name}
        case round_.OthersBetChanged():
            return {"entered_by": joined(event.entered_by, _(" and "))}
        case round_.Settled():
            result = result_text(event.player_total, event.banker_total)
            return {"result": result} | _money(event.bets, currency)
        case round_.SettlementReversed():
            return _money(event.bets, currency)
        case round_.CardsTurned():
            places = joined((Place(place).label for place in event.places), ", ")
            return {"cards": places or _("The unplaced cards")}
        case round_.ShoeResultRead():
            return {"result": event.result.text}
        case round_.RulingProposed():
            return {
                "action": Action(event.ruling["action"]).label,
                "reason": event.ruling["reason"],
            }
        case round_.ExtraCardsRuled():
            return {"fate": Fate(event.fate).word}
        case round_.Ruled():
            hands = {"before": _hands(event.before), "after": _hands(event.after)}
            spoiled = joined(map(_card, event.spoiled), ", ")
            return hands | {"action": Action(event.action).label, "spoiled": spoiled}
        case table.SettingsChanged():
            return {"differences": _differences(event.before, event.after)}
        case table.RulesChanged() | profile.Changed():
            rules = [tomllib.loads(t, parse_float=Decimal) for t in (event.before, event.after)]
            return {"differences": _differences(*rules)}
        case staff.TablesSet():
            return {"after": joined(event.after, ", ") or _("none")}
        case staff.Added():
            return {"role": Role(event.role).word}
        case staff.RoleChanged():
            return {"before": Role(event.before).word, "after": Role(event.after).word}
        case note.ClockStepped():
            return {"seconds": f"{abs(event.milliseconds) / 1000:,.3f}"}
        case tray.RoundBooked():
            return {"marked": currency.shown(sum(mark["amount"] for mark in event.marked))}
        case table.ProgrammeSet() | round_.ProgrammeSet() if event.programme:
            return dict(zip(("programme", "rate"), event.programme, strict=True))
        case procedures.Changed():
            before, after = (_practice(each, currency) for each in (event.before, event.after))
            return {"differences": _differences(before, after)}
        case tray.Counted() | box.Counted():
            return {"variance": currency.shown(abs(event.variance))}
        case slip.Requested():
            stacks = (tray.chips_of(each) for each in (event.chips, event.rolling))
            return {"amount": currency.shown(sum(map(tray.value_of, stacks)))}
        case alert.StaffNamed() | case.StaffNamed():
            return {"staff": joined(event.staff, ", ")}
        case case.StatusSet():
            return {"status": case.CaseStatus(event.status).word}
        case case.RoundsAdded():
            return {"rounds": ngettext("{count} round", "{count} rounds", len(event.rounds))}
        case table.LimitsSet():
            return {"after": event.after or _("the rules' own")}
        case StatusSet():
            words = {name: MemberStatus(vars(event)[name]).word for name in ("before", "after")}
            return words | {"who": short_name(str(event.originator_id))}
        case shoe.RoundCounted():
            cards = ngettext("{count} card", "{count} cards", len(event.dealt))
            return {"cards": cards, "extra": len(event.extra)}
        case shoe.Ended():
            return {"cards": ngettext("{count} card", "{count} cards", event.cards_left)}
    return {"who": short_name(str(event.originator_id))} if "Patron." in event.TOPIC else {}


def _card(code: str | None) -> object:
    return face_of(code) or _("an unread card")


def _numbers(entries: list[int]) -> str:
    numbers = ", ".join(map(str, entries))
    return ngettext("change {numbers}", "changes {numbers}", len(entries), numbers=numbers)


def _hands(codes: Mapping[str, str | None]) -> str:
    def hand(side: Side) -> str:
        cards = [face_of(codes[p]) or "?" for p in PLACES if p in codes and p.side is side]
        return joined([side.label, *(cards or [_("nothing")])])

    return joined(map(hand, Side), ", ")


def _money(bets: list[round_.Paid], currency: Currency) -> dict[str, Any]:
    return {
        "bets": ngettext("{count} bet", "{count} bets", len(bets)),
        "paid": currency.shown(sum(bet["net"] for bet in bets if bet["net"] > 0)),
        "taken": currency.shown(-sum(bet["net"] for bet in bets if bet["net"] < 0)),
        "commission": currency.shown(sum(bet["commission"] for bet in bets)),
    }


def _practice(settings: Mapping[str, Any], currency: Currency) -> dict[str, Any]:
    amounts = (name for name in settings if name.endswith("_threshold"))
    shown = {n: "" if settings[n] is None else currency.shown(settings[n]) for n in amounts}
    return {**settings, **shown, "notes": list(map(currency.brief, settings["notes"]))}


def _differences(before: Mapping[str, Any], after: Mapping[str, Any]) -> str:
    old, new, none = _flat(before), _flat(after), _("none")
    told = [
        _("{key} from {old} to {new}", key=key, old=old.get(key) or none, new=new.get(key) or none)
        for key in old | new
        if old.get(key) != new.get(key)
    ]
    return joined(told, "; ")


def _flat(settings: Mapping[str, Any], prefix: str = "") -> dict[str, str]:
    flat: dict[str, str] = {}
    for key, value in settings.items():
        if isinstance(value, dict):
            flat |= _flat(value, f"{prefix}{key}.")
        else:
            flat[prefix + key] = (
                " ".join(map(str, value)) if isinstance(value, list) else str(value)
            )
    return flat

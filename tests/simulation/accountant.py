"""Draws up the books again from the raw log, as an outside accountant would.

It imports nothing from the product. It takes no total from a tray or a box: chips are added up
from their stacks, and what moved from the buy-ins, slips, markers and bets themselves.
"""

from collections import Counter, defaultdict
from decimal import Decimal

_COLUMNS = ("fills", "credits", "markers_issued", "markers_repaid", "cash_keyed", "box_count")


def check_books(log, master, journal, rolling):
    """Every complaint. `log` is (aggregate, topic, fields), and the others are reports' lines."""
    histories = defaultdict(list)
    for identity, topic, fields in log:
        histories[identity].append((topic, fields))
    by_kind = defaultdict(list)
    for (topic, first), *later in histories.values():
        by_kind[topic.partition(".")[0]].append((first, later))
    shifts = _shifts(by_kind)
    return [
        *_about_numbers(by_kind),
        *_about_master(shifts, master),
        *_about_win(shifts, by_kind),
        *_about_journal(shifts, journal),
        *_about_rolling(by_kind["Round"], rolling),
    ]


def _value(*stacks):
    return sum(each["denomination"] * each["count"] for stack in stacks for each in stack)


def _minor(amount):
    return None if amount is None else int(Decimal(amount) * 100)


def _of(later, topic):
    return [fields for its_topic, fields in later if its_topic == topic]


def _periods(by_kind):
    """What moved in each period of each tray."""
    moved = defaultdict(Counter)
    for cash, later in by_kind["BuyIn"]:
        moved[cash["table"], cash["period"]]["cash_keyed"] += 0 if later else cash["amount"]
    for slip, later in by_kind["Slip"]:
        for confirmed in [] if _of(later, "Slip.Voided") else _of(later, "Slip.Confirmed"):
            amount = _value(slip["chips"], slip["rolling"])
            moved[slip["table"], confirmed["period"]][f"{slip['flow']}s"] += amount
    for marker, later in by_kind["Marker"]:
        if not _of(later, "Marker.Voided"):
            moved[marker["table"], marker["period"]]["markers_issued"] += marker["amount"]
        for repaid in _of(later, "Marker.Repaid"):
            moved[marker["table"], repaid["period"]]["markers_repaid"] += repaid["amount"]
    for box, later in by_kind["Box"]:
        for count in _of(later, "Box.Counted")[-1:]:
            moved[box["table"], box["number"]]["box_count"] += _value(count["notes"])
    return moved


def _shifts(by_kind):
    shifts, moved = {}, _periods(by_kind)
    for tray, later in by_kind["Tray"]:
        for count in _of(later, "Tray.Counted") if tray["is_open"] else ():
            key = count["gaming_day"], count["shift"], tray["table"]
            shift = shifts.setdefault(key, Counter(opener=_value(tray["opener"], tray["rolling"])))
            shift.update(moved[tray["table"], tray["number"]])
            shift["closer"] = _value(count["chips"], count["rolling"])
    for shift in shifts.values():
        shift["win"] = (
            (shift["closer"] - shift["opener"] + shift["credits"] - shift["fills"])
            + shift["box_count"]
            + (shift["markers_issued"] - shift["markers_repaid"])
        )
    return shifts


def _about_numbers(by_kind):
    for kind in ("Slip", "Marker"):
        numbers = [first["number"] for first, _later in by_kind[kind]]
        if numbers != list(range(1, len(numbers) + 1)):
            yield f"The numbers of {kind}s have a gap: {numbers}."


def _about_master(shifts, master):
    reported = {(line["day"], line["shift"], line["table"]): line for line in master}
    if reported.keys() != shifts.keys():
        yield f"The master report has {sorted(reported)}, not {sorted(shifts)}."
    for key in reported.keys() & shifts.keys():
        for name in ("opener", "closer", *_COLUMNS, "win"):
            if _minor(reported[key][name]) != shifts[key][name]:
                yield f"{key} shows {reported[key][name]} as {name}, not {shifts[key][name]}."


def _settled_bets(later):
    standing = []
    for topic, fields in later:
        if topic in ("Round.Settled", "Round.Voided"):
            standing = fields.get("bets", [])
    return standing


def _about_win(shifts, by_kind):
    """Nobody steals here, so a closed table's counts must come to what its patrons lost."""
    gap, unkeyed = (
        Counter(),
        {first["table"] for first, _ in by_kind["Round"] if not first["keyed"]},
    )
    for (_day, _shift, table), shift in shifts.items():
        gap[table] += shift["win"]
    for opened, later in by_kind["Round"]:
        gap[opened["table"]] += sum(bet["net"] for bet in _settled_bets(later))
    for tray, later in by_kind["Tray"]:
        cleared = _of(later, "Tray.CommissionCleared")
        gap[tray["table"]] += sum(each["amount"] for each in cleared if each["waiver"])
    for table in gap.keys() - unkeyed:
        if gap[table]:
            yield f"The counts of {table} differ from its bets by {gap[table]}."


def _about_journal(shifts, journal):
    entries, revenue = Counter(), 0
    for line in journal:
        net = _minor(line["debit"]) - _minor(line["credit"])
        entries[line["day"], line["entry"]] += net
        revenue -= net * (line["account"] == "Table games revenue")
    yield from (f"The entry {entry} is out by {net}." for entry, net in entries.items() if net)
    if revenue != (win := sum(shift["win"] for shift in shifts.values())):
        yield f"The journal's revenue is {revenue}, not {win}."


def _about_rolling(rounds, rolling):
    lost, reported = Counter(), Counter()
    for opened, later in rounds:
        chairs = {(p["seat"], p["slot"]): p.get("programme") for p in opened["patrons"]}
        for topic, fields in later:
            if topic in ("Round.SeatChanged", "Round.ProgrammeSet"):
                chairs[fields["seat"], fields["slot"]] = fields.get("programme")
        for bet in _settled_bets(later):
            if bet["net"] < 0 and chairs.get((bet["seat"], bet["slot"])):
                lost[opened["gaming_day"], opened["table"]] += bet["stake"]
    for line in rolling:
        reported[line["day"], line["table"]] += _minor(line["volume"])
        if _minor(line["rebate"]) != int(Decimal(line["volume"]) * Decimal(line["rate"])):
            yield f"The rebate is wrong in {line}."
    if lost != reported:
        yield f"The rolling volume is {reported}, not {lost}."

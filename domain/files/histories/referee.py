"""The verdict on one row: its draws first, then the totals and the winner that it claims."""

from collections.abc import Iterator, Sequence
from enum import StrEnum

from domain.errors import BadValue
from domain.files.histories.columns import DEAL, HANDS, PER_PLACE, TOTALS, Columns
from domain.files.histories.delimited import Row
from domain.files.histories.spellings import (
    UNKNOWN,
    Slots,
    is_blank,
    plain,
    read_slots,
    read_total,
    read_winner,
    unplayed_status,
)
from domain.game.drawing import PLACES_OF, Side, banker_draws, is_natural, player_draws
from domain.game.outcome import Winner, result_text
from domain.language import _, joined, ngettext

Hand = Sequence[int]  # the points of each card


class Verdict(StrEnum):
    OK = "ok"
    FAULT = "fault"
    SKIPPED = "skipped"


class _Unreadable(BadValue):
    """The row's cards cannot be laid on the table."""


def judge(row: Row, columns: Columns) -> tuple[Verdict, str | None]:
    cells = {field: row.cell(column) for field, column in columns.at.items()}
    for field in ("status", "winner"):
        if status := unplayed_status(cells.get(field, "")):
            return Verdict.SKIPPED, _("The round is {status}.", status=status)
    if columns.layout == TOTALS:
        return _by_totals(cells)
    try:
        player, banker = _hands(cells, columns)
    except _Unreadable as problem:
        return Verdict.FAULT, problem.message
    if not player and not banker:
        return _without_cards(cells)
    if UNKNOWN in player or UNKNOWN in banker:
        return Verdict.SKIPPED, _("A card's face is unknown.")
    if wrong_draw := drawing_problem(player, banker):
        return Verdict.FAULT, wrong_draw
    if problems := list(_false_claims(cells, _total(player), _total(banker))):
        return Verdict.FAULT, joined(problems)
    return Verdict.OK, None


def unknown_result(row: Row, columns: Columns) -> str | None:
    """The row's word for its result, if Sabot does not know it. That is no fault of the hand."""
    text = row.cell(columns.at["winner"]) if "winner" in columns.at else ""
    return None if read_winner(text) or is_blank(text) or unplayed_status(text) else text


def drawing_problem(player: Hand, banker: Hand) -> str | None:
    for side, hand in zip(Side, (player, banker), strict=True):
        if len(hand) not in (2, 3):
            return _wrong_count(side.label, len(hand))
    player_had, banker_had = _total(player[:2]), _total(banker[:2])
    player_drew, banker_drew = len(player) == 3, len(banker) == 3
    for side, had in zip(Side, (player_had, banker_had), strict=True):
        if is_natural(had) and (player_drew or banker_drew):
            return _(
                "{side} had a natural {total} and both must stand, but {drawer} drew.",
                side=side.label,
                total=had,
                drawer=(Side.PLAYER if player_drew else Side.BANKER).label,
            )
    if player_draws(player_had, banker_had) != player_drew:
        if player_drew:
            return _("Player had {total} and must stand.", total=player_had)
        return _("Player had {total} and must draw.", total=player_had)
    third = player[2] if player_drew else None
    if banker_draws(player_had, banker_had, third) != banker_drew:
        return _wrong_banker_draw(banker_had, third, banker_drew)
    return None


def _wrong_count(side: str, cards: int) -> str:
    if cards == 0:
        return _("{side} has no cards; a hand has two or three.", side=side)
    return ngettext(
        "{side} has only one card; a hand has two or three.",
        "{side} has {count} cards; a hand has two or three.",
        cards,
        side=side,
    )


def _wrong_banker_draw(total: int, third: int | None, drew: bool) -> str:
    if third is None and drew:
        return _("Banker had {total} and must stand when Player stands.", total=total)
    if third is None:
        return _("Banker had {total} and must draw when Player stands.", total=total)
    if drew:
        return _("Banker had {total} and must stand on Player's {third}.", total=total, third=third)
    return _("Banker had {total} and must draw on Player's {third}.", total=total, third=third)


def _total(hand: Hand) -> int:
    return sum(hand) % 10


def _hands(cells: dict[str, str], columns: Columns) -> tuple[Hand, Hand]:
    if columns.layout == HANDS:
        player, banker = (_hand(side, _slots(cells[side])) for side in Side)
        return player, banker
    if columns.layout == DEAL:
        slots = _slots(cells["cards"])
        if any(card is not None for card in slots[6:]):
            raise _Unreadable(_("There are more than six cards."))
        by_place = columns.keeps_empty_slots or len(slots) > 5
    else:
        texts = [cells.get(field, "") for field in columns.layout]
        if columns.zero_is_empty:
            texts[4:] = ["" if plain(text) == "0" else text for text in texts[4:]]
        slots = tuple(map(_one_card, texts))
        by_place = columns.keeps_empty_slots or columns.layout == PER_PLACE or slots[5] is not None
    player, banker = _hand(Side.PLAYER, slots[0::2]), _hand(Side.BANKER, slots[1::2])
    if by_place or (len(player), len(banker)) != (3, 2):
        return player, banker
    if player_draws(_total(player[:2]), _total(banker)):
        return player, banker
    return player[:2], [*banker, player[2]]  # in dealing order, the fifth card passes to Banker


def _slots(text: str) -> Slots:
    slots = read_slots(text)
    if slots is None:
        raise _Unreadable(_("Cannot read {text} as cards.", text=_quoted(text)))
    return slots


def _one_card(text: str) -> int | None:
    slots = read_slots(text)
    if slots is None or len(slots) > 1:
        raise _Unreadable(_("Cannot read {text} as one card.", text=_quoted(text)))
    return slots[0] if slots else None


def _hand(side: Side, slots: Slots) -> Hand:
    cards = [card for card in slots if card is not None]
    if None in slots[: len(cards)]:
        place = PLACES_OF[side][min(slots.index(None), 2)]
        raise _Unreadable(_("{place} is missing.", place=place.label))
    return cards


def _without_cards(cells: dict[str, str]) -> tuple[Verdict, str | None]:
    """In a file that has cards, a row that lacks them is never called correct."""
    if not read_winner(cells.get("winner", "")):
        return Verdict.SKIPPED, _("The row has no cards.")
    verdict, problem = _by_totals(cells)
    if verdict is Verdict.OK:
        return Verdict.SKIPPED, _("The totals agree with the winner, but the row has no cards.")
    return verdict, problem


def _by_totals(cells: dict[str, str]) -> tuple[Verdict, str | None]:
    totals = []
    for side in Side:
        if is_blank(text := cells.get(f"{side}_total", "")):
            continue
        if (total := read_total(text)) is None:
            return Verdict.FAULT, _unreadable_total(text, side)
        if total > 9:
            problem = _("{side}'s total is 0 to 9, never {said}.", side=side.label, said=total)
            return Verdict.FAULT, problem
        totals.append(total)
    winner = read_winner(cells.get("winner", ""))
    if winner is None:
        return Verdict.SKIPPED, _("The row has no cards, and no winner to check its totals by.")
    # Some scoreboards write 0 and 0 for totals that they do not have.
    if len(totals) < 2 or (totals == [0, 0] and winner is not Winner.TIE):
        return Verdict.SKIPPED, _("The row gives only a result, with no cards to check it by.")
    problems = list(_false_claims(cells, totals[0], totals[1]))
    return (Verdict.FAULT, joined(problems)) if problems else (Verdict.OK, None)


def _unreadable_total(text: str, side: Side) -> str:
    return _("Cannot read {text} as {side}'s total.", text=_quoted(text), side=side.label)


def _false_claims(cells: dict[str, str], player: int, banker: int) -> Iterator[str]:
    for side, total in zip(Side, (player, banker), strict=True):
        if not is_blank(text := cells.get(f"{side}_total", "")):
            name = side.label
            if (said := read_total(text)) is None:
                yield _unreadable_total(text, side)
            elif said != total:
                yield _("{side}'s total is {total}, not {said}.", side=name, total=total, said=said)
    if (named := read_winner(cells.get("winner", ""))) is None:
        return
    winner = Winner.TIE if player == banker else Winner.PLAYER if player > banker else Winner.BANKER
    if named is not winner:
        tie = _("It is a tie on {total}", total=player)
        result = tie if winner is Winner.TIE else result_text(player, banker)
        yield _("{result}, but the row says {winner}.", result=result, winner=named.label)


def _quoted(text: str) -> str:
    return repr(text if len(text) <= 60 else f"{text[:60]}…")

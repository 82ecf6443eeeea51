"""The verdict on one row: its draws first, then the totals and the winner that it claims."""

from collections.abc import Iterator, Sequence
from enum import StrEnum

from domain.files.histories.columns import DEAL, HANDS, PER_PLACE, Columns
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
from domain.game.drawing import banker_draws, is_natural, player_draws
from domain.game.outcome import Winner

Hand = Sequence[int]  # the points of each card


class Verdict(StrEnum):
    OK = "ok"
    FAULT = "fault"
    SKIPPED = "skipped"


class _Unreadable(Exception):
    """The row's cards cannot be laid on the table."""


def judge(row: Row, columns: Columns) -> tuple[Verdict, str | None]:
    cells = {field: row.cell(column) for field, column in columns.at.items()}
    for field in ("status", "winner"):
        if status := unplayed_status(cells.get(field, "")):
            return Verdict.SKIPPED, f"The round is {status}."
    try:
        player, banker = _hands(cells, columns)
    except _Unreadable as problem:
        return Verdict.FAULT, str(problem)
    if not player and not banker:
        return _without_cards(cells)
    if UNKNOWN in player or UNKNOWN in banker:
        return Verdict.SKIPPED, "A card's face is unknown."
    if wrong_draw := drawing_problem(player, banker):
        return Verdict.FAULT, wrong_draw
    if problems := " ".join(_false_claims(cells, _total(player), _total(banker))):
        return Verdict.FAULT, problems
    return Verdict.OK, None


def drawing_problem(player: Hand, banker: Hand) -> str | None:
    for name, hand in ("Player", player), ("Banker", banker):
        if len(hand) not in (2, 3):
            count = {0: "no cards", 1: "only one card"}.get(len(hand), f"{len(hand)} cards")
            return f"{name} has {count}; a hand has two or three."
    player_had, banker_had = _total(player[:2]), _total(banker[:2])
    player_drew, banker_drew = len(player) == 3, len(banker) == 3
    for name, had in ("Player", player_had), ("Banker", banker_had):
        if is_natural(had) and (player_drew or banker_drew):
            drew = "Player" if player_drew else "Banker"
            return f"{name} had a natural {had} and both must stand, but {drew} drew."
    if player_draws(player_had, banker_had) != player_drew:
        return f"Player had {player_had} and must {_instead(player_drew)}."
    third = player[2] if player_drew else None
    if banker_draws(player_had, banker_had, third) != banker_drew:
        when = "when Player stands" if third is None else f"on Player's {third}"
        return f"Banker had {banker_had} and must {_instead(banker_drew)} {when}."
    return None


def _instead(drew: bool) -> str:
    return "stand" if drew else "draw"


def _total(hand: Hand) -> int:
    return sum(hand) % 10


def _hands(cells: dict[str, str], columns: Columns) -> tuple[Hand, Hand]:
    if columns.layout == HANDS:
        return _hand("Player", _slots(cells["player"])), _hand("Banker", _slots(cells["banker"]))
    if columns.layout == DEAL:
        slots = _slots(cells["cards"])
        if any(card is not None for card in slots[6:]):
            raise _Unreadable("There are more than six cards.")
        by_place = columns.keeps_empty_slots or len(slots) > 5
    else:
        texts = [cells.get(field, "") for field in columns.layout]
        if columns.zero_is_empty:
            texts[4:] = ["" if plain(text) == "0" else text for text in texts[4:]]
        slots = tuple(map(_one_card, texts))
        by_place = columns.keeps_empty_slots or columns.layout == PER_PLACE or slots[5] is not None
    player, banker = _hand("Player", slots[0::2]), _hand("Banker", slots[1::2])
    if by_place or (len(player), len(banker)) != (3, 2):
        return player, banker
    if player_draws(_total(player[:2]), _total(banker)):
        return player, banker
    return player[:2], [*banker, player[2]]  # in dealing order, the fifth card passes to Banker


def _slots(text: str) -> Slots:
    slots = read_slots(text)
    if slots is None:
        raise _Unreadable(f"Cannot read {_quoted(text)} as cards.")
    return slots


def _one_card(text: str) -> int | None:
    slots = read_slots(text)
    if slots is None or len(slots) > 1:
        raise _Unreadable(f"Cannot read {_quoted(text)} as one card.")
    return slots[0] if slots else None


def _hand(name: str, slots: Slots) -> Hand:
    cards = [card for card in slots if card is not None]
    if None in slots[: len(cards)]:
        nth = ("first", "second", "third")[min(slots.index(None), 2)]
        raise _Unreadable(f"{name}'s {nth} card is missing.")
    return cards


def _without_cards(cells: dict[str, str]) -> tuple[Verdict, str]:
    player, banker = (read_total(cells.get(f"{side}_total", "")) for side in HANDS)
    winner = read_winner(cells.get("winner", ""))
    if not winner:
        return Verdict.SKIPPED, "The row has no cards."
    # Some scoreboards write 0 and 0 for totals that they do not have.
    known = player is not None and banker is not None and (player, banker) != (0, 0)
    if known and (problems := " ".join(_false_claims(cells, player or 0, banker or 0))):
        return Verdict.FAULT, problems
    return Verdict.SKIPPED, "The row gives only a result, with no cards to check it by."


def _false_claims(cells: dict[str, str], player: int, banker: int) -> Iterator[str]:
    for side, total in zip(HANDS, (player, banker), strict=True):
        if not is_blank(text := cells.get(f"{side}_total", "")):
            if (claimed := read_total(text)) is None:
                yield f"Cannot read {_quoted(text)} as {side.title()}'s total."
            elif claimed != total:
                yield f"{side.title()}'s total is {total}, not {claimed}."
    if is_blank(text := cells.get("winner", "")):
        return
    winner = Winner.TIE if player == banker else Winner.PLAYER if player > banker else Winner.BANKER
    if (said := read_winner(text)) is None:
        yield f"Cannot read {_quoted(text)} as a winner."
    elif said is not winner:
        score = f"{winner.title()} wins {max(player, banker)} to {min(player, banker)}"
        truth = f"It is a tie on {player}" if winner is Winner.TIE else score
        yield f"{truth}, but the row says {said.title()}."


def _quoted(text: str) -> str:
    return repr(text if len(text) <= 60 else f"{text[:60]}…")

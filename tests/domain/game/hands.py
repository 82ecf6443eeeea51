"""Hands for the tests of the game, written in dealing order."""

from domain.game.cards import Card
from domain.game.drawing import is_complete, next_place
from domain.game.outcome import Outcome


def deal(cards):
    """Lays out cards such as `"A 2 2H 2 K"` where the rules send them. Suits default to spades."""
    layout = {}
    for card in cards.split():
        place = next_place(layout)
        assert place, f"{cards}: no place is due {card}"
        layout[place] = Card.parse(card.ljust(2, "S"))
    return layout


def outcome_of(cards):
    layout = deal(cards)
    assert is_complete(layout), f"{cards}: a card is missing"
    return Outcome.of(layout)

"""Drafting a ruling, and answering one that is proposed."""

from marshmallow import fields, validate

from domain.game.drawing import Place
from domain.language import _
from domain.model.book import MAX_ENTRIES
from domain.model.ruling import Action, Ruling
from webadmin.schemas.api_requests import BadField
from webadmin.schemas.dealing import SpotName, spot
from webadmin.schemas.fields import (
    MAX_POSITION,
    Choice,
    Face,
    Request,
    Stake,
    Switch,
    Text,
    Values,
    Whole,
    about,
    many,
)
from webadmin.schemas.staff import Approvable

_MOST_CORRECTED_BETS = 1000


class CorrectedStake(SpotName):
    stake = Stake(required=True, metadata=about("0 takes the bet away."))


def _entry_numbers(meaning: str) -> fields.List[int]:
    limit = validate.Length(max=MAX_ENTRIES)
    return fields.List(
        Whole(1, MAX_ENTRIES), load_default=list, validate=limit, metadata=about(meaning)
    )


class Draft(Request):
    action = Choice(Action, required=True)
    reason = Text(300, load_default="")
    cards = fields.Nested(
        Request.from_dict({place.value: Face() for place in Place}, name="CardsByPlace"),
        load_default=dict,
        metadata=about("`key_in`: the missing cards. `correct_cards`: the whole hand."),
    )
    stakes = many(
        CorrectedStake,
        load_default=list,
        validate=validate.Length(max=_MOST_CORRECTED_BETS),
        metadata=about("`correct_bets`: the new stake of each spot that changes."),
    )
    queued = Whole(
        0, 1000, load_default=None, metadata=about("How many unplaced cards were this hand's.")
    )
    burn_rest = Switch(
        load_default=False,
        metadata=about("Burn the other unplaced cards, rather than deal them as the next rounds."),
    )
    stand = _entry_numbers("The numbers of the `bets_in_doubt` that came in time.")
    strike = _entry_numbers("The numbers of those that did not.")


class Agreement(Approvable):
    revision = Whole(0, MAX_POSITION, required=True, metadata=about("As the caller last saw it."))


class Objection(Agreement):
    reason = Text(300, required=True)


class Submission(Objection, Draft):
    pass


def ruling_of(given: Values) -> Ruling:
    stakes = {spot(bet): bet["stake"] for bet in given["stakes"]}
    if len(stakes) < len(given["stakes"]):
        raise BadField(_("A spot is named twice."), "stakes")
    cards = {Place(place): card for place, card in given["cards"].items()}
    return Ruling(
        given["action"],
        given["reason"],
        cards,
        stakes,
        queued=given["queued"],
        burn_rest=given["burn_rest"],
        stand=frozenset(given["stand"]),
        strike=frozenset(given["strike"]),
    )

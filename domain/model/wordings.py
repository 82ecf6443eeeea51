"""The messages that the log can hold, apart from a reader's. See `message.py`."""

import re
from decimal import Decimal

from domain.game.bets import KINDS
from domain.game.cards import Card, face_of
from domain.game.drawing import fault, layout_of, undue_card
from domain.language import N_, _, joined
from domain.model.book import Chair, with_their_times
from domain.model.matter import FindingKind, alias_of
from domain.model.message import SHOWN, Wording
from domain.model.patron import short_name
from domain.model.readings import ShoeResult
from domain.model.ruling import Action
from domain.model.staff import Role


class Hold(Wording):
    """Why a round is held."""

    LATE_BET = N_("A bet was changed after a card had left the shoe.")
    BET_IN_DOUBT = N_(
        "A bet may have come after the first card, while the shoe was not heard: {bets}."
    )
    UNREAD_CARD = N_("A card could not be read.")
    WRONG_ORDER = N_("A card came before {place}.")
    TWO_FACES = N_("One card has been given two faces.")
    ENDED_BY_FORCE = N_("The hand was ended by force at the shoe.")
    CUT_SHORT = N_("The hand was not finished: {cause}.")
    GAP = N_("A card may have been missed: {cause}.")
    BAD_HAND = "{fault_in}"
    UNDUE_CARD = N_("{undue_in}, but was given a card.")
    IMPOSSIBLE_CARD = N_("{card} has come more often than {decks} decks allow. Change the shoe.")
    SHOE_EMPTY = N_("The shoe has too few cards to finish the hand.")
    RESULT_DIFFERS = N_("The shoe says {said}, but the cards read give {counted}.")
    NO_DEALER = N_("{who} left the table without a dealer while bets were down.")
    CALLED = N_("{who} stopped the round: {reason}")
    EARLIER_CARD = N_("The first card of round {round} belongs to round {earlier}.")
    NOT_ONE_HAND = N_("The extra cards may not be exactly one hand.")
    DOUBLED_RECORD = N_("The reader sent the same record twice, faster than a card can be drawn.")
    UNKNOWN_CARD = N_("A card had left the shoe before the ruling, which did not know of it.")
    KEYED_OTHERWISE = N_("The shoe read a card otherwise than it was keyed.")
    EXTRA_DEALT = N_("The shoe dealt the extra card, which should have been burned.")
    EXTRA_LEFT_OUT = N_("The shoe left out the extra card, which was ruled to open this hand.")


class Request(Wording):
    """What somebody asked of a round's bets. Two with one key must have the same values."""

    PLACE = N_("{amount} on {bet} at seat {chair}")
    CHANGE = N_("make {bet} at seat {chair} {amount}")
    UNDO = N_("undo")
    REPEAT = N_("repeat for seat {seat}")
    REPEAT_ALL = N_("repeat for all seats")


class Breach(Wording):
    """What a supervisor is shown, and approves."""

    MINIMUM = N_("Seat {chair}: {stake} is below the minimum of {limit} on {bet}.")
    MAXIMUM = N_("Seat {chair}: {stake} is over the maximum of {limit} on {bet}.")
    CAP = N_("The table's bets on {bet} would come to {stake}, over the cap of {limit}.")
    GAP = N_("The gap between Player and Banker money would be {stake}, over the limit of {limit}.")


class Alarm(Wording):
    """What an alert says."""

    HELD = N_("Round {round} is held. {holds}")
    CALL = N_("{who} calls a supervisor.")
    CALL_WITH_REASON = N_("{who} calls a supervisor: {reason}")
    PROPOSAL = N_("{who} proposes for round {round}: {ruling}.")
    DECLINED = N_("{who} declined {author}'s proposal for round {round}: {reason}")
    EXTRA_CARD = N_("An extra card was drawn in round {round}.")
    EXTRA_CARDS = N_("More than one extra card was drawn in round {round}.")
    LINK_DOWN = N_("The link to the shoe is down: {cause}.")
    SHORT_BURN = N_("Shoe {shoe} was dealt from before its burn was complete.")
    BURN_MISSED = N_("A card of shoe {shoe}'s burn may have been missed: {cause}.")
    BURN_MISCOUNTED = N_("Shoe {shoe}'s burn may have counted a card that was not burned.")
    SETTLED = N_("Round {round} is already settled. {what}")
    KEYED_OTHERWISE = N_("The shoe gave {card} as {place}, where the ruling has {keyed}.")
    LATE_BET = N_("Round {round} was paid with a bet that came after its first card: {bets}.")
    LARGE_PAYOUT = N_("Seat {seat} won {amount} in round {round}.")
    CORRECTIONS = N_("{count} of the rounds that {who} dealt on {day} have been corrected.")
    FACTORY_ORDER = N_(
        "Shoe {shoe}, round {round}: {cards} came in factory order. The cards may be unshuffled."
    )
    REPEATED_RUN = N_(
        "Shoe {shoe}, round {round}: {cards} came in the same order as in shoe {other} at {table}."
    )
    BATCH_REUSED = N_("Shoe {shoe} has cards of batch {batch}, as had shoe {other} at {table}.")
    DEALER_AT_TWO = N_("{who} signed in here while still the dealer at {table}.")
    MEMBER_AT_TWO = N_("The member in seat {seat} is also in seat {other} at {table}.")
    SHORT = N_("The tray was counted {amount} short.")
    OVER = N_("The tray was counted {amount} over.")
    ROLLING_SHORT = N_("The tray's rolling chips were counted {amount} short.")
    ROLLING_OVER = N_("The tray's rolling chips were counted {amount} over.")
    BOX_SHORT = N_("Box {box}, of {day}, was counted {amount} short.")
    BOX_OVER = N_("Box {box}, of {day}, was counted {amount} over.")
    CASH = N_("{patron} has bought in for {amount} in cash on {day}.")
    SUPERVISOR_ROLE = N_("{who} granted the supervisor role to {name}.")
    SUPERVISOR_PASSWORD = N_("{who} reset the password of supervisor {name}.")
    SUPERVISOR_TOKEN = N_("{who} made an API token for supervisor {name}.")
    SUPERVISOR_BADGE = N_("{who} set the badge and PIN of supervisor {name}.")
    SUPERVISORS_IMPORTED = N_("{who} granted the supervisor role by an import, to {names}.")
    EXCLUDED_REFUSED = N_("{patron} is excluded, and was refused at seat {chair}.")
    EXCLUDED_SEATED = N_("{patron} is excluded, and is in seat {chair}.")
    WATCHED_SEATED = N_("{patron} is on watch, and is in seat {chair}.")
    INTEGRITY = N_("The log does not verify. {detail}")
    FINDING = N_("{subjects}: the play fits the pattern “{finding}”. It is a reason to look.")


class Answer(Wording):
    """The note with which Sabot closes an alert."""

    REPLACED = N_("Replaced.")
    WITHDRAWN = N_("Withdrawn: {reason}")
    DECLINED = N_("Declined: {reason}")
    RULED = N_("{ruling}: {reason}")
    RECOUNTED = N_("Counted again: {reason}")


class Adjustment(Wording):
    """What changed a day that was signed off."""

    SETTLED = N_("Round {round} of shoe {shoe} was settled")
    CORRECTED = N_("Round {round} of shoe {shoe} was corrected")
    VOID = N_("Round {round} of shoe {shoe} was voided")
    BUY_IN_VOIDED = N_("A buy-in was voided")
    SLIP_VOIDED = N_("Slip {number} was voided")
    COUNTED = N_("The tray was counted")
    MARKER_VOIDED = N_("Marker {number} was voided")
    REPAYMENT_VOIDED = N_("A repayment of marker {number} was voided")
    BOX_COUNTED = N_("Box {box} was counted")
    BOX_RECOUNTED = N_("Box {box} was counted again")


class Entrance(Wording):
    """Who came in, and who was kept out."""

    SIGNED_IN = N_("{who} signed in from {origin}.")
    SIGNED_OUT = N_("{who} signed out.")
    WRONG_PASSWORD = N_("{who} was refused: wrong password.")
    WRONG_PIN = N_("{who} was refused: wrong PIN.")
    DISABLED = N_("{who} was refused: disabled.")
    STILL_LOCKED = N_("{who} was refused: locked out.")
    LOCKED = N_("{who} is locked out for {minutes} minutes.")
    UNKNOWN_NAME = N_("An unknown name")
    UNKNOWN_BADGE = N_("An unknown badge")
    FORBIDDEN = N_("Refused: {what}")
    MADE = N_("Made {what}.")
    REVOKED = N_("Revoked {what}.")
    TOKEN = N_("the API token {id}{label} of {name}")
    DISPLAY = N_("the display link {id}{label} of {name}")
    SESSION = N_("the session {id}{label} of {name}")


class Refusal(Wording):
    """Every `Forbidden` is logged, and so takes one of these."""

    VIEW = N_("{who} ({role}) may not see tables and rounds.")
    AUDIT = N_("{who} ({role}) may not read the log, alerts, exports and settings.")
    ANNOTATE = N_("{who} ({role}) may not add notes to the record.")
    DEAL = N_("{who} ({role}) may not deal, bet or ask for a ruling.")
    SUPERVISE = N_("{who} ({role}) may not approve rulings or answer alerts.")
    MANAGE = N_("{who} ({role}) may not manage staff, tables and rules.")
    ANSWER = N_("{who} ({role}) may not answer alerts.")
    PROTECT = N_("{who} ({role}) may not see game protection.")
    OVERSEE = N_("{who} ({role}) may not see cases.")
    INVESTIGATE = N_("{who} ({role}) may not work on cases.")
    ENROL = N_("{who} ({role}) may not keep the member list.")
    ACCOUNT = N_("{who} ({role}) may not use the site.")
    PAPERS = N_("{who} ({role}) may not see slips and markers.")
    CAGE = N_("{who} ({role}) may not sign for the cage.")
    COUNT = N_("{who} ({role}) may not count boxes.")
    EXPLAIN = N_("{who} ({role}) may not explain a variance.")
    CLOSE_BOOKS = N_("{who} ({role}) may not sign the audited figures.")
    FOLLOW = N_("{who} ({role}) may not follow the tables.")
    BET = N_("{who} ({role}) may not deal, bet or ask for a ruling.")
    TERMINALS = N_("{who} ({role}) may not bet for terminals.")
    NOT_ITS_TABLE = N_("{who} has not been given {table}.")
    COUNT_ALONE = N_("A box is counted by two people.")
    WORKED_THERE = N_("{who} worked at {table} while this box was on it.")
    MARKER_ALONE = N_("Another person, a supervisor, has to approve voiding this marker.")
    OWN_REPAYMENT = N_("Another person, a supervisor, has to approve voiding this repayment.")
    OTHER_TABLE = N_("{who} is not signed in at {table}.")
    INVOLVED = N_("{who} dealt this round or entered its bets, so cannot approve.")
    RULING_ALONE = N_("Moving money takes two people: one asks and a supervisor approves.")
    OWN_PROPOSAL = N_("Somebody else has to agree to your proposal.")
    NO_APPROVER = N_("This needs a supervisor who neither dealt the round nor bet on it.")
    OWN_LIMITS = N_("A bet outside the limits needs another person's approval.")
    OWN_MANUAL_ENTRY = N_("A supervisor who is dealing cannot allow their own manual entry.")
    MANUAL_CARDS = N_("Whoever allowed manual entry cannot key the cards.")
    MANUAL_BETS = N_("Whoever allowed manual entry cannot enter bets meanwhile.")
    WRITE_OFF_ALONE = N_("Writing off takes two people: one asks and a supervisor approves.")
    OWN_SLIP = N_("Somebody else has to confirm the slip that you requested.")
    SLIP_ALONE = N_("Voiding a confirmed slip takes two people, as does one that the cage signed.")
    OWN_BUY_IN = N_("Another person, a supervisor, has to approve voiding this buy-in.")
    OWN_COMMISSION = N_("A supervisor who is dealing cannot waive that table's commission.")
    COUNT_SIGNERS = N_("This is signed by the dealer at {table} and by a supervisor.")
    MEMBER_DETAILS = N_("Only a supervisor may change a member's details.")
    OWN_ACCOUNT = N_("Another admin has to change your role or disable you.")


def _amount(plain: str) -> str:
    return f"{Decimal(plain):,f}"


def _brief(plain: str) -> str:
    return re.sub(r"\.0+$", "", _amount(plain))


SHOWN.update(
    amount=_amount,
    stake=_brief,
    limit=_brief,
    bet=lambda kind: KINDS[kind].label if kind in KINDS else kind,
    bets=with_their_times,
    chair=lambda chair: Chair(*chair).label,
    keyed=lambda code: face_of(code) or _("none"),
    cards=lambda codes: joined(map(Card.parse, codes)),
    fault_in=lambda codes: fault(layout_of(codes)),
    undue_in=lambda codes: undue_card(layout_of(codes)),
    counted=lambda fields: ShoeResult(**fields).text,
    holds=joined,
    ruling=lambda action: Action(action).label,
    role=lambda role: Role(role).word if role else "system",
    patron=short_name,
    subjects=lambda subjects: joined(map(alias_of, subjects), _(" and ")),
    finding=lambda kind: FindingKind(kind).label,
    label=lambda label: f" ({label})" if label else "",
)

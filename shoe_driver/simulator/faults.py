"""What can go wrong with a shoe, its wire or the dealer's hands, and which of it a reader shows."""

from enum import StrEnum

from domain.language import _
from shoe_driver.protocols import DEFINED, protocol_named


class Fault(StrEnum):
    label: str

    def __new__(cls, value: str, label: str = "") -> "Fault":
        fault = str.__new__(cls, value)
        fault._value_, fault.label = value, label
        return fault

    UNREAD_CARD = "unread_card", _("A card is not read")
    MISREAD = "misread", _("A card is read as another")
    WRONG_ORDER = "wrong_order", _("Two cards are read in the wrong order")
    IMPOSSIBLE_CARD = "impossible_card", _("One copy of a card too many")
    NOISE = "noise", _("Noise on the line")
    CORRUPTED_COPY = "corrupted_copy", _("One copy of a frame is damaged")
    GARBLED_CARD = "garbled_card", _("A card is garbled on the line")
    LOST_FRAME = "lost_frame", _("A card is lost on the line")
    LOST_HAND = "lost_hand", _("A whole hand is lost on the line")
    NINE_LOST_FRAMES = "nine_lost_frames", _("Exactly nine frames are lost")
    UNPLUG = "unplug", _("The cable is out while a card is drawn")
    RESTART_MID_HAND = "restart_mid_hand", _("The shoe restarts mid-hand")
    FORCED_END = "forced_end", _("The hand is ended by force")
    WRONG_RESULT = "wrong_result", _("The shoe names the wrong winner")
    EXTRA_KEPT = "extra_kept", _("An extra card, kept for the next hand")
    EXTRA_WITHDRAWN = "extra_withdrawn", _("An extra card, withdrawn")
    UNDUE_DRAW = "undue_draw", _("A hand that should stand gets a card")
    DRAW_LEFT_OUT = "draw_left_out", _("A third card is left out")
    TOO_FEW_CARDS = "too_few_cards", _("The cards run out mid-hand")


# To a reader of cards only, an undue draw is the same thing as an extra card.
_NEED_PLACES = {
    Fault.CORRUPTED_COPY,
    Fault.NINE_LOST_FRAMES,
    Fault.RESTART_MID_HAND,
    Fault.FORCED_END,
    Fault.WRONG_RESULT,
    Fault.UNDUE_DRAW,
}
# A shoe works out its result from the faces that it read, so that is no check on them.
_HIDDEN_ALWAYS = {Fault.MISREAD, Fault.WRONG_ORDER, Fault.NINE_LOST_FRAMES}
_HIDDEN_WITHOUT_PLACES = {Fault.LOST_FRAME, Fault.LOST_HAND}
_HIDDEN_WITHOUT_PLACES_OR_DEALER = {Fault.EXTRA_WITHDRAWN, Fault.DRAW_LEFT_OUT, Fault.TOO_FEW_CARDS}


def _gives_places(protocol: str) -> bool:
    return protocol != DEFINED and protocol_named(protocol).gives_places


def faults_of(protocol: str) -> tuple[Fault, ...]:
    """The faults that can happen with this protocol."""
    gives_places = _gives_places(protocol)
    return tuple(fault for fault in Fault if gives_places or fault not in _NEED_PLACES)


def hidden_faults(protocol: str, with_dealer: bool = True) -> tuple[Fault, ...]:
    """Those that can leave a legal-looking stream of readings, so that only people notice them."""
    hidden = set(_HIDDEN_ALWAYS)
    if not _gives_places(protocol):
        hidden |= _HIDDEN_WITHOUT_PLACES
        if not with_dealer:
            hidden |= _HIDDEN_WITHOUT_PLACES_OR_DEALER
    return tuple(fault for fault in faults_of(protocol) if fault in hidden)

"""What a shoe can say, whatever its protocol. A face of None was not given or was not readable."""

from dataclasses import dataclass, field

from domain.game.cards import Card
from domain.game.drawing import Place
from domain.game.outcome import Winner
from domain.language import _


@dataclass(frozen=True, slots=True)
class Passed:
    """A card passed a reader that reports only cards. The rules decide where it goes."""

    face: Card | None


@dataclass(frozen=True, slots=True)
class Drawn:
    """A card was drawn for a place. Its face may follow later."""

    place: Place
    face: Card | None


@dataclass(frozen=True, slots=True)
class Face:
    """The face of a card that was drawn earlier."""

    place: Place
    face: Card | None


@dataclass(frozen=True, slots=True)
class ShoeResult:
    winner: Winner | None  # None: the hand was ended by force
    player_pair: bool = False
    banker_pair: bool = False
    on_six: bool = False  # the shoe says that Banker won on six; not every shoe does

    @property
    def text(self) -> str:
        """As it follows "The shoe says"."""
        if self.winner is None:
            return _("that the hand was ended by force")
        wins = {Winner.PLAYER: _("a Player win"), Winner.BANKER: _("a Banker win")}
        result = wins.get(self.winner, _("a tie"))
        if self.on_six:
            result = _("{result} on 6", result=result)
        return {
            (True, True): _("{result} with a Player pair and a Banker pair", result=result),
            (True, False): _("{result} with a Player pair", result=result),
            (False, True): _("{result} with a Banker pair", result=result),
        }.get((self.player_pair, self.banker_pair), result)


@dataclass(frozen=True, slots=True)
class ExtraDrawn:
    """A card was drawn outside the hand."""

    face: Card | None


@dataclass(frozen=True, slots=True)
class ExtraWithdrawn:
    face: Card | None


@dataclass(frozen=True, slots=True)
class ExtraUsed:
    """The extra card opens this hand, in place of a draw."""

    place: Place
    face: Card | None


@dataclass(frozen=True, slots=True)
class Burned:
    face: Card | None
    opens_shoe: bool = False  # the first card of a new shoe
    remaining: int | None = None  # burn cards to come, if the shoe counts them


@dataclass(frozen=True, slots=True)
class CutCard:
    pass


@dataclass(frozen=True, slots=True)
class Restarted:
    """The shoe started its communication afresh. That does not mean new cards."""


@dataclass(frozen=True, slots=True)
class Gap:
    """Readings may have been lost."""

    cause: str  # a clause, such as "the frame numbers skip from 3 to 6"
    # The numbers show that frames were sent, and lost, since the last one that came.
    skipped_frames: bool = field(default=False, compare=False)


@dataclass(frozen=True, slots=True)
class LinkUp:
    pass


@dataclass(frozen=True, slots=True)
class LinkDown:
    cause: str


@dataclass(frozen=True, slots=True)
class Noise:
    """Bytes that belong to no frame."""

    byte_count: int


@dataclass(frozen=True, slots=True)
class Notice:
    """Anything else that the shoe said: an error, the key lock, a frame of unknown type."""

    text: str  # a sentence, which never names a card's face


@dataclass(frozen=True, slots=True)
class Standby:
    """The shoe is idle. Often absent, so it marks no boundary."""


Reading = (
    Passed
    | Drawn
    | Face
    | ShoeResult
    | ExtraDrawn
    | ExtraWithdrawn
    | ExtraUsed
    | Burned
    | CutCard
    | Restarted
    | Gap
    | LinkUp
    | LinkDown
    | Noise
    | Notice
    | Standby
)

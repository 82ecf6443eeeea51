"""The messages that tell of a reader and its link. See `message.py`."""

from domain.game.cards import face_of
from domain.game.drawing import Place
from domain.language import N_, Nn_, _
from domain.model.message import SHOWN, Wording
from domain.model.readings import ShoeResult


class Cause(Wording):
    """A clause: why a hand was cut short, or why cards may have gone unseen."""

    NEW_SHOE = N_("a new shoe was started")
    ANOTHER_HAND = N_("another hand began")
    OTHER_FACES = N_("faces of another hand came")
    NEW_DAY = N_("a new gaming day began")
    TABLE_CLOSED = N_("the table was closed")
    OUT_OF_USE = N_("the table went out of use")
    MANUAL_ENTRY = N_("the table went over to manual entry")
    RESTARTED = N_("the shoe restarted")
    OVERFLOW = N_("more cards came than a shoe holds")
    FACE_UNDRAWN = N_("a face came for a card that was not seen drawn")
    RESULT_UNDEALT = N_("a result came for a hand that was not seen")
    WAITED_UNREAD = N_("a card that waited unread may belong to an earlier hand")
    LINK_DROPPED = N_("the link dropped ({cause})")
    LINK_WAS_DOWN = N_("the link was down")
    FRAMES_SKIP = N_("the frame numbers skip from {first} to {second}")
    FRAMES_WRAP = N_("the frame numbers skip from {first} round to {second} again")
    BAD_CARD_FRAME = N_("the shoe sent a card frame that cannot be understood")
    BAD_RESULT = N_("the shoe sent a result that cannot be understood")
    BAD_RECORD = N_("the shoe sent a record that cannot be understood")
    DAMAGED_RECORD = N_("the reader sent a damaged record that may have been a card")


class Outage(Wording):
    """A clause: why a table's readings do not come. Journals hold these in English."""

    UNPLUGGED = N_("the device was unplugged")
    IN_USE = N_("the port is in use by another program")
    NO_DEVICE = N_("there is no such device")
    NOT_SERIAL = N_("the device is not a serial port")
    NOT_ALLOWED = N_("this user may not open the port")
    PORT_FAILED = N_("the port failed ({detail})")
    NO_ANSWER = N_("the serial server does not answer")
    NO_CONTROL = N_(
        "the serial server does not answer control requests; add ?ign_set_control to the port"
    )
    NOT_RFC2217 = N_("the serial server does not speak RFC 2217; try socket:// in its place")
    REFUSED = N_("the serial server refuses the connection")
    CLOSED = N_("the serial server closed the connection")
    UNKNOWN_HOST = N_("the serial server's name is not known")
    COMPLAINT = N_("the serial server says “{detail}”")
    FLOODED = N_("the line is flooded with junk, which is not recorded")
    FLOOR_STOPPED = N_("the floor was stopped")
    FLOOR_RESTARTED = N_("the floor was restarted")
    SETTINGS_CHANGED = N_("the table's settings were changed")
    BACKLOG = N_("the floor is working off a backlog")
    UNSTORABLE = N_("a reading cannot be stored ({detail})")
    JOURNAL_MISSING = N_("part of the journal is missing")
    JOURNAL_DAMAGED = N_("a journal record is damaged")
    JOURNAL_CUT = N_("the end of the journal was lost")
    JOURNAL_UNREADABLE = N_("the journal cannot be read ({detail})")
    JOURNAL_FAILS = N_("the journal cannot be written ({detail})")
    JOURNAL_FAILED = N_("the journal could not be written ({detail})")
    OTHER = "{detail}"  # it stands last, since it fits anything


class Heard(Wording):
    """A reading that changes nothing."""

    NOISE = Nn_("Noise on the line: {count} byte.", "Noise on the line: {count} bytes.")
    READ_AGAIN = N_("The shoe read {place} again, as {card}.")
    UNREAD_AGAIN = N_("The shoe read {place} again, as unreadable.")
    AFTER_RESULT = N_("After the result, the shoe gave {place}: {card}.")
    BLANK_AFTER_RESULT = N_("After the result, the shoe gave {place}: no face.")
    BEFORE_SHOE = N_("Before the new shoe, {what}.")
    DURING_MANUAL_ENTRY = N_("Not counted during manual entry: {what}.")
    RESULT = N_("the shoe says {said}")
    CUT_CARD = N_("the cut card")
    CARD = N_("the shoe read {card}")
    FACELESS_CARD = N_("the shoe read a card without its face")
    RESULT_UNDEALT = N_("The shoe says {said}, for a hand that was not seen.")
    SKIPPED_HAND = N_("The frame numbers skip over a hand that was decided without the shoe.")
    STARTED = N_("The shoe started its communication.")
    STARTED_AFTER_CUT = N_("The shoe started its communication after its cut card.")
    BURN_TWICE = N_("The last card of the burn was reported twice.")
    KEYED_TWICE = N_("A card that had been keyed in was reported twice.")
    GREETING = N_("The serial server sent its greeting.")
    SERVER_SAID = N_("The serial server said: {detail}.")
    ERROR_RAISED = N_("The shoe raised error {error}.")
    ERROR_CLEARED = N_("The shoe cleared error {error}.")
    ALARM = N_("The shoe raised an alarm.")
    NUMBERED_ALARM = N_("The shoe raised alarm {number}.")
    WARNING = N_("The shoe gave warning {number}.")
    LOCKED = N_("The shoe's key was locked.")
    UNLOCKED = N_("The shoe's key was unlocked.")
    PRESET = N_("A preset of the shoe was changed.")
    UNKNOWN_FRAME = N_("The shoe sent a frame of unknown meaning (type {number}).")
    UNKNOWN_RECORD = N_("The shoe sent a record of unknown meaning.")


class ShoeError(Wording):
    UNREADABLE = N_("{number}: a card was unreadable")
    TOO_MANY = N_("{number}: one card too many was drawn")
    BUTTON = N_("{number}: a button was misused")
    PUSHED_BACK = N_("{number}: a card was pushed back")
    WRONG_CODE = N_("{number}: a card has the wrong code")
    TOO_SLOW = N_("{number}: a card was drawn too slowly")
    OTHER = "{number}"


SHOWN.update(
    card=lambda code: face_of(code) or _("a card"),
    place=lambda place: Place(place).label,
    said=lambda fields: ShoeResult(**fields).text,
)

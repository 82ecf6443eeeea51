"""The log keeps a message as its code and values, so neither may ever change."""

import re
from pathlib import Path
from string import Formatter

import pytest

from domain.model.message import WORDINGS, from_column, to_column
from domain.model.reader_wordings import Outage
from domain.model.wordings import Alarm, Hold
from tests.simulation.world import run

STAFF = r"(Dealer|Relief) T\d+|Pit supervisor|Shift manager"
STORED = Path(__file__).with_name("stored_messages.txt")
# Fields that hold what somebody typed, or the text of a rules file.
TYPED = {"reason", "waiver", "note", "rules", "before", "after", "detail", "batch"}


def listed(wording):
    names = {name for form in wording.template for _, name, *_ in Formatter().parse(form) if name}
    return " ".join([wording.code, *sorted(names)])


def phrases_in(value, name=""):
    if isinstance(value, dict):
        return {found for key, each in value.items() for found in phrases_in(each, key)}
    if isinstance(value, list):
        return {found for each in value for found in phrases_in(each, name)}
    return (
        {(name, value)} if isinstance(value, str) and " " in value and name not in TYPED else set()
    )


def test_every_message_keeps_its_code_and_the_names_of_its_values():
    """Add a line for a new message. Never change or remove one."""
    assert sorted(map(listed, WORDINGS.values())) == STORED.read_text().splitlines()


def test_a_message_reads_as_english_and_comes_back_whole():
    message = Alarm.HELD(round=3, holds=[Hold.WRONG_ORDER(place="B1"), "As the release wrote it."])
    english = "Round 3 is held. A card came before Banker's first card. As the release wrote it."
    back = from_column(to_column(message))
    assert (message, back, back.values["holds"][0].code) == (english, english, "hold.wrong_order")


@pytest.mark.parametrize("outage", Outage)
def test_a_cause_in_a_journal_is_read_back_to_its_code(outage):
    written = outage(detail="No space (28)")
    assert (Outage.read(str(written)).code, Outage.read(str(written))) == (outage.code, written)


def test_troubled_play_stores_no_sentence(tmp_path):
    done = run(tmp_path, seed=3, rounds=60, fault_rate=0.8)
    events = [fields for history in done.books.events.values() for _topic, fields in history]
    assert len(done.events("Round.Held")) > 20
    assert {(n, v) for n, v in phrases_in(events) if not re.fullmatch(STAFF, v)} == set()

"""Readers defined in a file. Every frame here is written out by hand, with its check."""

import threading
from contextlib import closing

import pytest

from domain.errors import BadValue
from domain.game.cards import DECK, Card
from domain.model.readings import Gap, Noise, Notice, Passed
from domain.views.rounds.round_filter import RoundFilter
from domain.views.rounds.search import every_round
from shoe_driver.floor import Floor
from shoe_driver.protocols.defined import Defined
from shoe_driver.reader_file import definition_text, load_protocol, parse_definition
from shoe_driver.simulator.outlets import PtyOutlet
from tests.shoe_driver.wire_helpers import DEFINED_READERS, EXAMPLE, defined, kinds, readings
from tests.waiting import eventually
from webadmin.cli.options import casino_in

# The eight of spades, the four of hearts, and the king of diamonds, one after another.
RECORDS = {
    "example": [b"\x02C008S\x03\x2b", b"\x02C014H\x03\x3d", b"\x02C02KD\x03\x4d"],
    "lines": [b"CARD=1080 1\r\n", b"CARD=2040 1\r\n", b"CARD=4130 1\r\n"],
    "fields": [b"$1,8S,OK*" + b"5E\r\n", b"$2,4H,OK*" + b"4A\r\n", b"$3,KD,OK*" + b"38\r\n"],
    "binary": [b"\x02\x018S\x8c\x03", b"\x02\x024H\x7e\x03", b"\x02\x03KD\x92\x03"],
}
every = pytest.mark.parametrize("reader", RECORDS)


def passed(*codes):
    return [Passed(code and Card.parse(code)) for code in codes]


@every
def test_records_are_cards(reader):
    assert readings(reader, *RECORDS[reader]) == passed("8S", "4H", "KD")


@pytest.mark.parametrize("reader", ["example", "binary"])
def test_the_emulator_sends_those_very_bytes(reader):
    encoder = DEFINED_READERS[reader].encoder({})
    assert [encoder.encode(card) for card in passed("8S", "4H", "KD")] == RECORDS[reader]


@every
def test_every_card_comes_through_with_every_number(reader):
    sent = [Passed(card) for card in (*DECK, None)] * 30
    assert readings(reader, *map(DEFINED_READERS[reader].encoder({}).encode, sent)) == sent


@pytest.mark.parametrize(("code", "check"), [(b"12", b"\x03"), (b"13", b"\x02")])
def test_a_check_byte_may_look_like_a_start_or_an_end(code, check):
    reader = defined('start = "<STX>"\nend = "<ETX>"\ncheck.kind = "xor"')
    frame = b"\x02" + code + check + b"\x03"
    assert readings(reader, frame * 2, codes={code.decode(): "QH"}) == passed("QH", "QH")


@every
def test_no_damaged_byte_loses_a_card_in_silence(reader):
    first, second, third = RECORDS[reader]
    wrong_bytes = [b"", *(bytes([byte]) for byte in b"\xff\x00\x02\x03\r\n x,*$")]
    for index in range(len(second)):
        for wrong in wrong_bytes:
            found = readings(reader, first + second[:index] + wrong + second[index + 1 :] + third)
            cards = [reading for reading in found if isinstance(reading, Passed)]
            is_shown = Passed(None) in cards or "Gap" in kinds(found)
            assert cards == passed("8S", "4H", "KD") or is_shown, (index, wrong)
            assert set(cards) <= set(passed("8S", "4H", "KD", None)), (index, wrong)


@every
def test_no_cut_record_is_lost_in_silence(reader):
    first, second, _ = RECORDS[reader]
    for length in range(1, len(first.rstrip(b"\r\n"))):
        for rest in (b"", second, b"\xff" + second):
            found = readings(reader, first[:length], rest)
            assert Passed(None) in found or "Gap" in kinds(found), (length, rest)


@every
def test_a_burst_as_long_as_a_record_may_have_been_a_card(reader):
    record = RECORDS[reader][0]
    assert kinds(readings(reader, b"\xfe" * len(record), record)) == ["Noise", "Gap", "Passed"]


def test_a_skipped_number_is_a_gap_and_a_copy_is_no_card():
    first, _, third = RECORDS["example"]
    gap = Gap("the frame numbers skip from 0 to 2")
    assert readings("example", first, first, third) == [*passed("8S"), gap, *passed("KD")]


def test_a_bad_check_is_an_unread_card_in_its_place():
    first, second, third = RECORDS["example"]
    found = readings("example", first, second.replace(b"4H", b"5H"), third)
    assert found == passed("8S", None, "KD")


def test_a_good_check_around_no_card_is_an_unread_card():
    assert readings("example", b"\x02C001S\x03\x22") == passed(None)


def test_records_can_mean_unread_or_nothing():
    assert readings("fields", b"$1,8S,ERR*1F$2,IDLE*1A$3,KD,OK*38") == passed(None, "KD")
    assert readings("lines", b"READY\r\nCARD=1080 0\r\n1080 1\r\n") == passed(None, None)


def test_junk_with_no_start_to_go_by_is_not_taken_for_part_of_a_longer_code():
    reader, codes = defined('end = "<CR>"'), {"123": "QH", "23": "2C"}
    assert readings(reader, b"\xff23\r", codes=codes) == passed(None)
    assert readings(reader, b"\xff123\r", codes=codes) == [Noise(1), *passed("QH")]


@every
def test_a_serial_servers_greeting_is_no_card(reader):
    greeting = b"\r\nser2net port tcp,4001 device serialdev, /dev/ttyS0 [,9600N81]\r\n\r\n"
    found = readings(reader, greeting, RECORDS[reader][0])
    assert found == [Notice("The serial server sent its greeting."), *passed("8S")]


def test_a_stored_definition_spells_everything_out_and_needs_no_default():
    stored = {
        "name": "Example CR-1",
        "line": "9600,8N1",
        "start": "<STX>",
        "end": ["<ETX>"],
        "prefix": "C",
        "separator": "",
        "fields": 1,
        "length": 4,
        "unread": ["??"],
        "ignore": [],
        "code": {"field": 1, "at": 3, "length": 2, "form": "name"},
        "sequence": {"field": 1, "at": 1, "length": 2, "format": "decimal", "first": 0, "last": 99},
        "check": {
            "kind": "xor",
            "format": "byte",
            "place": "after_end",
            "covers": ["record", "end"],
        },
    }
    assert load_protocol(str(EXAMPLE)).definition == stored
    assert readings(Defined(stored), *RECORDS["example"]) == passed("8S", "4H", "KD")


@every
def test_a_definition_as_it_is_shown_can_be_saved_again(reader):
    stored = DEFINED_READERS[reader].definition
    assert parse_definition(definition_text(stored)) == stored


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_is_read_as_people_save_it(tmp_path, encoding):
    text = EXAMPLE.read_text().replace(" = ", "\xa0= ").replace("\n", "\r\n").replace("xor", "XOR")
    (tmp_path / "saved").write_bytes(text.encode(encoding))
    assert (
        load_protocol(str(tmp_path / "saved")).definition == load_protocol(str(EXAMPLE)).definition
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("start =", "not valid TOML"),
        ("prefix = 'C'", "end is missing"),
        ("ends = '<CR>'", "'ends' is not a setting"),
        ("end = 3", "end must be 1 to 4 bytes in quotes, not 3"),
        ("end = '<EXT>'", "end must be 1 to 4 bytes"),
        ("end = '0x03'", "Write a byte"),
        ("end = 'ETX'", "Write a byte"),
        ("end = '\\r'", "Write a byte"),
        ("end = ';'\nstart = ';'", "must differ"),
        ("end = ['<CR><LF>', '<CR>']", "may begin another"),
        ("end = ';'\nline = 'fast'", "not a line setting"),
        ("end = ';'\ncode = 3", "code must be a table"),
        ("end = ';'\ncode.at = 0", "code.at must be a whole number from 1"),
        ("end = ';'\ncode.field = 2", "need a separator"),
        ("end = ';'\ncode.length = 4\nlength = 3", "too short"),
        ("end = ';'\ncode.length = 2", "could never report"),
        ("end = ';'\nignore = ['1010']", "could never report AS"),
        ("end = ';'\nsequence.length = 2", "overlap"),
        ("end = ';'\ncode.at = 2\nsequence.last = 10", "at most 9"),
        ("end = ';'\ncheck.kind = 'crc'", "one of xor, sum"),
        ("end = ';'\ncheck = { kind = 'sum', covers = ['record', 'end'] }", "after_end"),
        ("end = ';'\nunread = ['(a*)*b']", "only before or after"),
        ("end = ';'\nignore = ['OK*']", "would hide the card"),
    ],
)
def test_a_doubtful_definition_is_refused_with_its_cause(text, cause):
    own = {"1010": "AS"} if "ignore" in text else {}
    with pytest.raises(BadValue, match=cause):
        defined(text).check_codes(own)


def test_a_huge_file_is_refused(tmp_path):
    (tmp_path / "huge").write_bytes(b"#" * 40_000)
    with pytest.raises(BadValue, match="larger than 32,768 bytes"):
        load_protocol(str(tmp_path / "huge"))


def test_a_made_up_reader_plays_a_live_table_from_its_definition_alone(sabot, tmp_path):
    data, file, stop = tmp_path / "casino", tmp_path / "reader.toml", threading.Event()
    file.write_bytes(EXAMPLE.read_bytes())
    sabot("init", "--data", data)

    def rounds():
        with casino.store.query() as sql:
            found = every_round(sql, RoundFilter())
            return [(r["status"], r["player"], r["banker"], r["winner"]) for r in found]

    with closing(PtyOutlet()) as outlet:
        sabot("table", "add", "T1", "--data", data, "--port", outlet.url, "--protocol", file)
        file.unlink()
        with casino_in(data) as casino:
            floor = threading.Thread(target=Floor(casino, "main").run, args=[stop])
            floor.start()
            try:
                assert outlet.wait_connected(30)
                outlet.send(b"".join(RECORDS["example"]) + b"\x02C032C\x03\x32")
                settled = ("settled", ["8S", "KD"], ["4H", "2C"], "player")
                eventually(lambda: rounds() == [settled])
                outlet.send(b"\x02C049S\x03\x2e" + b"\x02C069S\x03\x2c")  # number 5 is lost
                eventually(lambda: [status for status, *_ in rounds()] == ["settled", "held"])
            finally:
                stop.set()
                floor.join()
    sabot("verify", "--data", data, "--deep")

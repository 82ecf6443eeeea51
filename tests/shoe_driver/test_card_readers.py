import pytest

from domain.game.cards import DECK, Card
from domain.model.readings import Gap, Noise, Passed
from shoe_driver.protocols import PROTOCOLS
from tests.shoe_driver.wire_helpers import FIXTURES, kinds, readings

FOUR_OF_SPADES = {"beetek": b"[Manual Burn Cards]<Card:4S>\r\n", "barcode": b"1040\r\n"}
both = pytest.mark.parametrize("protocol", FOUR_OF_SPADES)


def passed(*codes):
    return [Passed(code and Card.parse(code)) for code in codes]


@pytest.mark.parametrize(
    ("protocol", "data", "cards"),
    [
        ("beetek", b"  [Manual Burn Cards]<Card:10H> \r\n[Game] <Card:TD>\r\n", ["TH", "TD"]),
        ("beetek", b"[Game]<Card:AS>[Game]<Card:KC>", ["AS", "KC"]),
        ("beetek", b"[GameAlarm]<Alarm:E3 Card Not Read>\r\n", [None]),
        ("beetek", b"[Manual Burn Cards]<Card:14S>\r\n", [None]),
        ("barcode", b"1010\r4130\n 2100 \r\n\r\nD12\r\nA01\r\n", ["AS", "KD", "TH", "QD", "AS"]),
        ("barcode", b"\x02]A01010\r\n\x03\x02NR\x03\x024130\x03\r\n", ["AS", None, "KD"]),
        ("barcode", b"1140\r\n5010\r\nNoRead\r\n", [None, None, None]),
    ],
)
def test_records_are_cards_and_unknown_ones_are_unread(protocol, data, cards):
    assert readings(protocol, data) == passed(*cards)


@both
def test_two_equal_records_are_two_cards(protocol):
    assert readings(protocol, FOUR_OF_SPADES[protocol] * 2) == passed("4S", "4S")


def test_alarms_and_unknown_records_are_notices_that_name_no_face():
    data = b"[GameAlarm]<W0x01>\r\n[GameAlarm]<Alarm:E5 at 4S>\r\n[Game]<Winner:Banker>\r\n"
    assert [notice.text for notice in readings("beetek", data)] == [
        "The shoe gave warning W0x01.",
        "The shoe raised alarm E5.",
        "The shoe sent a record of unknown meaning.",
    ]


@both
@pytest.mark.parametrize("wrong", [b"\xff", b"x", b">", b"\n", b""])
def test_no_damaged_byte_loses_a_card_in_silence(protocol, wrong):
    record = FOUR_OF_SPADES[protocol]
    for index in range(len(record)):
        found = readings(protocol, record[:index] + wrong + record[index + 1 :], record)
        cards = [reading for reading in found if isinstance(reading, Passed)]
        assert cards == passed("4S", "4S") or Passed(None) in cards or "Gap" in kinds(found), index


@both
def test_no_cut_record_is_lost_in_silence(protocol):
    record = FOUR_OF_SPADES[protocol]
    for length in range(1, len(record.rstrip())):
        for rest in (b"", record, b"\xff" + record):
            found = readings(protocol, record[:length], rest)
            assert Passed(None) in found or "Gap" in kinds(found), (length, rest)


@both
@pytest.mark.parametrize("copies", [1, 500])
def test_a_burst_as_long_as_a_record_may_have_been_a_card(protocol, copies):
    record = FOUR_OF_SPADES[protocol]
    *noise, gap, card = readings(protocol, b"\xfe" * len(record) * copies, record)
    assert sum(reading.byte_count for reading in noise) == len(record) * copies
    assert isinstance(gap, Gap)
    assert [card] == passed("4S")


def test_a_decks_own_codes_replace_the_built_in_ones():
    found = readings("barcode", b"007\n7\n1010\n", codes={"007": "QH"})
    assert found == passed("QH", None, None)


def test_a_garbled_code_is_not_taken_for_a_shorter_one():
    codes = {"123": "QH", "23": "2C"}
    assert readings("barcode", b"\xff23\n", codes=codes) == passed(None)
    assert readings("barcode", b"\xff123\n", codes=codes) == [Noise(1), *passed("QH")]


@pytest.mark.parametrize("record", [b"\x021040\x03", b"]C01040\r", b"1040\t"])
def test_no_scanners_framing_loses_a_card_in_silence(record):
    for index in range(len(record)):
        for wrong in (b"", b"\xff", b"\x02", b"\x03", b"\t"):
            found = readings("barcode", record[:index] + wrong + record[index + 1 :], record)
            cards = [reading for reading in found if isinstance(reading, Passed)]
            assert cards == passed("4S", "4S") or Passed(None) in cards or "Gap" in kinds(found)


def test_a_table_may_list_a_prefix_and_only_spaces_between_hex_bytes_do_not_count():
    codes = {"]C077": "QH", "AA 01": "2C", "100": "3C"}
    found = readings("barcode", b"]C077\nAA01\n10 0\n", codes=codes)
    assert found == passed("QH", "2C", None)


@both
def test_the_emulator_can_send_every_card_and_an_unread_one(protocol):
    sent = [Passed(card) for card in (*DECK, None)]
    encoder = PROTOCOLS[protocol].encoder({})
    assert readings(protocol, *map(encoder.encode, sent)) == sent
    assert encoder.encode(*passed("4S")) == FOUR_OF_SPADES[protocol]


def test_the_sample_recording_holds_the_cards_that_were_dealt():
    rows = (FIXTURES / "beetek_ten_hands.csv").read_text().splitlines()[1:]
    found = readings("beetek", (FIXTURES / "beetek_ten_hands.bin").read_bytes())
    assert sorted(card.face.code for card in found) == sorted(
        " ".join(rows).replace(",", " ").split()
    )

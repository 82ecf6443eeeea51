import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.errors import BadValue
from domain.game.cards import Card
from domain.model.readings import Noise, Passed
from shoe_driver.protocols import PROTOCOLS, likely_protocol, protocol_named
from tests.shoe_driver.wire_helpers import JUNK, SPOKEN, angel_frame, readings

EIGHT_OF_SPADES = {
    "angel": angel_frame(1, "D", "81 B8"),
    "beetek": b"[Manual Burn Cards]<Card:8S>\r\n",
    "barcode": b"1080\r\n",
    "example": b"\x02C008S\x03\x2b",
    "lines": b"CARD=1080 1\r\n",
    "fields": b"$1,8S,OK*5E",
    "binary": b"\x02\x018S\x8c\x03",
}
every = pytest.mark.parametrize("protocol", SPOKEN)

_records = st.sampled_from([*EIGHT_OF_SPADES.values(), b"[GameAlarm]<W0x01>\r\n", b"D12\n"])
_pieces = st.one_of(
    _records,
    st.builds(lambda record, cut: record[:cut], _records, st.integers(1, 28)),
    st.builds(
        angel_frame,
        st.integers(0, 9),
        st.sampled_from("SPDIGEediRCLMZ"),
        st.binary(max_size=3).map(bytes.hex),
    ),
    st.builds(bytes.__mul__, _records, st.integers(2, 4)),
    st.binary(max_size=12),
    st.builds(bytes.__mul__, st.binary(min_size=1, max_size=3), st.integers(1, 1500)),
)
streams = st.lists(_pieces, max_size=12).map(b"".join)


@every
def test_half_a_frame_a_pause_and_the_rest_are_one_card(protocol):
    record = EIGHT_OF_SPADES[protocol]
    (card,) = readings(protocol, record[:3], b"", record[3:])
    assert card.face == Card.parse("8S")


@every
def test_junk_before_a_good_frame_is_counted_and_the_card_is_read(protocol):
    noise, card = readings(protocol, JUNK + EIGHT_OF_SPADES[protocol])
    assert (noise, card.face) == (Noise(5), Card.parse("8S"))


@every
@given(data=streams, cuts=st.lists(st.floats(0, 1), max_size=8))
def test_chunking_and_restarts_do_not_change_what_is_decoded(protocol, data, cuts):
    whole = SPOKEN[protocol].decoder({})
    expected = whole.feed(data)
    bytewise = SPOKEN[protocol].decoder({})
    assert [one for byte in data for one in bytewise.feed(bytes([byte]))] == expected
    edges = sorted(int(cut * len(data)) for cut in cuts)
    running, memory = SPOKEN[protocol].decoder({}), b""
    chunked, restarted = [], []
    for start, end in zip([0, *edges], [*edges, None], strict=True):
        chunked += running.feed(data[start:end])
        fresh = SPOKEN[protocol].decoder({}, memory)
        restarted += fresh.feed(data[start:end])
        memory = fresh.memory()
    assert chunked == restarted == expected
    assert memory == whole.memory()


@every
def test_a_decoder_resumes_from_its_memory_at_every_byte(protocol):
    record = EIGHT_OF_SPADES[protocol]
    data = record * 3 + JUNK + record + record[:3] + angel_frame(4, "P") + record + b"\xff"
    for split in range(len(data) + 1):
        before = SPOKEN[protocol].decoder({})
        found = before.feed(data[:split])
        after = SPOKEN[protocol].decoder({}, before.memory())
        found += after.feed(data[split:]) + after.interrupt()
        assert [item.reading for item in found] == readings(protocol, data)


@every
@given(data=streams | st.binary(max_size=2000))
def test_no_bytes_crash_a_decoder_fill_it_or_deafen_it(protocol, data):
    decoder = SPOKEN[protocol].decoder({})
    decoder.feed(data)
    assert len(decoder.memory()) < 600
    another = SPOKEN[protocol].encoder({}).encode(Passed(None))  # so that the next is no copy
    between = b"\r\n" + angel_frame(0, "S") + b"\r\n" + another
    decoded = decoder.feed(between + EIGHT_OF_SPADES[protocol])
    assert decoded[-1].reading.face == Card.parse("8S")


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_a_protocol_is_told_from_the_others(protocol):
    assert likely_protocol(JUNK + EIGHT_OF_SPADES[protocol] * 3) == protocol
    others = b"".join(record for name, record in EIGHT_OF_SPADES.items() if name != protocol)
    assert PROTOCOLS[protocol].recognised(others) == 0


@pytest.mark.parametrize("data", [b"", JUNK * 50, b"name,age\nAda,36\n", b"9999\r\n"])
def test_other_bytes_are_no_protocol(data):
    assert likely_protocol(data) is None


def test_an_unknown_protocol_is_refused_with_the_choices():
    with pytest.raises(BadValue, match="angel, beetek, barcode"):
        protocol_named("ishoe")

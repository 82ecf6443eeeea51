import pytest

from domain.errors import BadValue
from shoe_driver.code_table import load_codes, parse_codes


@pytest.mark.parametrize(
    "text",
    [
        "007,TH\n0100,AS",
        "Code;Card\r\n007;10h\r\n;\r\n0100;A♠\ufe0f\r\n",
        'Our deck\n\nnote\tcard\tbarcode\nred, worn\tTH\t"007"\n\tAS\t0100\n',
        "# blue backs\n007   TH\n0100 AS\n007 TH\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_table_is_read_as_people_save_it_with_its_leading_zeros(tmp_path, text, encoding):
    (tmp_path / "codes").write_bytes(text.encode(encoding))
    assert load_codes(tmp_path / "codes") == {"007": "TH", "0100": "AS"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no lines"),
        ("1,AS\n1,KS", "Line 2.*both AS and KS"),
        ("1,AS\n2,14S", "Line 2.*'14S' is not a card"),
        ("1,AS\n2,1H", "Line 2.*both A and 1"),
        ("1,AS\n1,Joker", "Line 2.*both AS and Joker"),
        ("1,AS\n2", "Line 2.*a code and a card"),
        ("1,AS,KS", "Line 1"),
        ("é1,AS", "ASCII"),
        ("4.00638E+12,AS", "saved as a number"),
        pytest.param("".join(f"{n},AS\n" for n in range(2001)), "more than 2,000", id="many"),
    ],
)
def test_a_doubtful_table_is_refused_with_its_cause(text, cause):
    with pytest.raises(BadValue, match=cause):
        parse_codes(text)


def test_a_missing_or_huge_file_is_refused(tmp_path):
    with pytest.raises(BadValue, match="Cannot read"):
        load_codes(tmp_path / "codes")
    (tmp_path / "codes").write_bytes(b"1,AS\n" * 60_000)
    with pytest.raises(BadValue, match="over 256 KB"):
        load_codes(tmp_path / "codes")

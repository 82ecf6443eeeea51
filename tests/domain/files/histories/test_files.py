import csv
import io
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from domain.errors import BadValue
from tests.domain.files.histories.checking import findings, verdicts, workbook

ROWS = [
    ["round", "Player cards", "Banker cards", "Player total", "winner"],
    [1, "K,9", "7,K", 9, "闲"],
    [2, "2,3,5", "4,2,9", 0, "庄"],
    [3, None, None, None, "和"],
    [4, "A,5", "3,3", 6, "和"],
]
VERDICTS = "ok fault skipped ok"
TITLE = [["Results"], ["Table 5", "Player and Banker hands", "1-3"], []]


def saved(rows=ROWS, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


WAYS = {
    "clean": saved(),
    "semicolons": saved(delimiter=";"),
    "tabs": saved(delimiter="\t"),
    "bars": saved(delimiter="|"),
    "spaces": saved(delimiter=" ", quoting=csv.QUOTE_ALL),
    "declared separator": "sep=;\n" + saved(delimiter=";"),
    "all quoted": saved(quoting=csv.QUOTE_ALL),
    "old Mac lines": saved(lineterminator="\r"),
    "no last line break": saved().rstrip(),
    "upper case": saved().upper(),
    "lower case": saved().lower(),
    "blank rows": saved().replace("\r\n", "\n\n,,,,\n"),
    "a title": saved(TITLE + ROWS),
    "a title and semicolons": saved(TITLE + ROWS, delimiter=";"),
    "line breaks in the header": saved([[n.replace(" ", "\n") for n in ROWS[0]], *ROWS[1:]]),
    **{name: saved().encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")},
    "workbook": workbook(Hands=ROWS),
    "workbook with a cover": workbook(Cover=TITLE, Hands=TITLE + [[None, *row] for row in ROWS]),
}


@pytest.mark.parametrize("way", WAYS)
def test_however_a_file_is_saved_the_verdicts_are_the_same(way):
    found = findings(WAYS[way])
    assert [(one.row, one.verdict) for one in found] == list(enumerate(VERDICTS.split(), 1))
    assert found[1].problem == "Banker had 6 and must stand on Player's 5."


def test_every_sheet_of_hands_is_checked_and_a_fault_says_where_it_is():
    found = findings(workbook(One=ROWS, Two=TITLE + ROWS))
    faults = [(one.row, one.where) for one in found if one.verdict == "fault"]
    assert faults == [(2, "Sheet 'One', line 3"), (6, "Sheet 'Two', line 6")]


def test_another_encoding_must_be_named():
    data = saved().encode("gb18030")
    with pytest.raises(BadValue, match=r"Line 2 is not UTF-8.*--encoding"):
        findings(data)
    assert verdicts(data, encoding="gb18030") == VERDICTS


@pytest.mark.parametrize("name", ["klingon", "rot13", "punycode", "\0"])
def test_an_unknown_encoding_is_refused(name):
    with pytest.raises(BadValue, match="not a text encoding"):
        findings(saved(), encoding=name)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_last_line_cut_at_any_byte_is_never_a_fault(encoding):
    whole = 'round,cards,winner\n1,"D.2,D.5,S.9,H.10,D.1,",庄\n'
    data = f'{whole}2,"D.13,D.12,D.4,S.1,♣12,S.11",Player wins'.encode(encoding)
    for end in range(len(whole.encode(encoding)), len(data)):
        assert verdicts(data[:end]) in ("ok", "ok skipped", "ok ok"), data[:end]


@pytest.mark.parametrize(
    ("header", "good", "last", "verdict"),
    [
        ("player,banker,winner", "K 9,7 K,P", "K 9,7 K,B", "fault"),
        ("player,banker,winner,note", "K 9,7 K,P,", "K 9,7 K,B", "fault"),
        ("player,banker,winner,note", "K 9,7 K,P,", "K 9,7 K,P", "ok"),
        ("player,banker,winner", "K 9,7 K,P", "2 3 5,4 2 9", "fault"),
        ("player,banker,winner", "K 9,7 K,P", "2 3,4 2", "fault"),
        ("p1,p2,b1,b2,p3,b3", "K,9,7,K,,", "2,3,4,2", "fault"),
        ("p1,p2,b1,b2,p3,b3", "K,9,7,K,,", "K,8,7,K", "ok"),
    ],
)
def test_a_whole_last_row_needs_no_line_break(header, good, last, verdict):
    for end in "", "\n":
        assert verdicts(f"{header}\n{good}\n{last}{end}") == f"ok {verdict}"


def test_a_cut_in_the_result_excuses_no_wrong_draw():
    assert verdicts("player,banker,winner\nK 9,7 K,P\n2 3 5,4 2 9,Bank") == "ok fault"
    assert verdicts("player,banker,winner\nK 9,7 K,P\n2 3 5,4 2 9,Ba") == "ok fault"
    assert verdicts("player,banker,winner\nK 9,7 K,P\nK 9,7 K,Pla") == "ok skipped"


def test_an_unclosed_quote_spoils_only_its_own_row():
    assert verdicts('cards,winner\n"K,9,7,K,B\n"K,9,7,K",B\nK 9 7 K,B\n') == "fault ok ok"


def zipped(**members):
    file = io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def with_damaged_sheet():
    with ZipFile(io.BytesIO(workbook(Hands=ROWS))) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members["xl/worksheets/sheet1.xml"] = members["xl/worksheets/sheet1.xml"][:-200]
    return zipped(**members)


REFUSED = {
    "is empty": b"\n \n",
    "limit of 2 MB": b"x" * 2_000_001,
    "unpacks to more than the limit of 3 MB": zipped(sheet=b" " * 3_000_001),
    "limit of 1,048,576 lines": b"\n" * 1_048_577,
    "not XLSX": zipped(letter="Dear reader"),
    "damaged workbook": with_damaged_sheet(),
    "old Excel file": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
    "not text": b"\x01\x02\0\0\0\0" + b"x" * 99,
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(cause):
    with pytest.raises(BadValue, match=cause):
        findings(REFUSED[cause], file_mb=2, unpacked_mb=3)

"""Lists of members and staff, as spreadsheets save them."""

import io
from datetime import date

import openpyxl
import pytest
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH

from domain.errors import BadValue
from domain.files.lists import read_list
from domain.files.member_list import MEMBERS
from domain.files.staff_list import STAFF

PLAIN = "number,name,status\n00123,Ada Wong,active\n88003,陳大文,excluded\n"
READ = {"00123": ("Ada Wong", "active"), "88003": ("陳大文", "excluded")}


def read(data, layout=MEMBERS, encoding=None):
    file = io.BytesIO(data.encode() if isinstance(data, str) else data)
    return {key: row for key, (_, row) in read_list(file, encoding, layout).rows.items()}


@pytest.mark.parametrize(
    "data",
    [
        PLAIN,
        PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
        PLAIN.replace(",", "\t").encode("utf-16"),
        "Members, March;;\n\nSTATUS;Member No.; Name\n;;\nActive;00123;Ada\xa0Wong\n"
        "STATUS;Member No.; Name\nEXCLUDED ;88003;陳大文",
        PLAIN.replace("00123", '="00123"').replace("88003", "８８００３"),
        PLAIN.replace("00123", "'00123").replace("88003", "88003.0") + "00123,Ada Wong,active\n",
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(data):
    assert {number: row[:2] for number, row in read(data).items()} == READ


@pytest.mark.parametrize("epoch", [WINDOWS_EPOCH, MAC_EPOCH])
def test_a_workbook_gives_numbers_and_dates_as_it_shows_them(epoch):
    book = openpyxl.Workbook()
    book.epoch = epoch
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Members")
    sheet.append(["Number", "Status", "End date"])
    formats = [(123, "00000"), (1234567, "00000"), (7, '"M"000\\-00'), (9, "General"), ("008", "@")]
    for number, code in formats:
        sheet.append([number, "watch", date(2027, 1, 31)])
        sheet.cell(sheet.max_row, 1).number_format = code
    book.save(file := io.BytesIO())
    members = read(file.getvalue())
    assert list(members) == ["00123", "1234567", "M000-07", "9", "008"]
    assert {row.until for row in members.values()} == {date(2027, 1, 31)}


@pytest.mark.parametrize(
    "days",
    [
        ("05/06/2027", "14/03/2027"),
        ("6/5/2027 12:00:00 AM", "3/14/2027 0:00"),
        ("05.06.2027", "14.03.2027"),
        ("5-Jun-2027", "March 14, 2027"),
        ("2027年6月5日", "2027/3/14"),
    ],
)
def test_end_dates_are_read_as_any_country_writes_them(days):
    members = read("number;status;until\n1;watch;{}\n2;watch;{}\n3;watch;".format(*days))
    assert [row.until for row in members.values()] == [date(2027, 6, 5), date(2027, 3, 14), None]


def test_a_column_with_dates_in_both_orders_settles_no_other():
    with pytest.raises(BadValue, match="Line 2: The date '5/6/2027' could be"):
        read("number,status,until\n1,watch,5/6/2027\n2,watch,14/3/2027\n3,watch,3/14/2027")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (",Nobody,active,", "Give a member number"),
        ("5,Bo,banned,", "'banned' is not a status"),
        ("1.23457E+15,Bo,,", "A spreadsheet has changed the number"),
        ("1,Another,,", "Line 2 lists 1 differently"),
        ("5,Wong, Bo,watch,2027-01-31", "It has more cells than the header"),
        ('5,"Bo,,', "A quotation mark is never closed"),
        ("5,Bo,excluded,01/02/2027", "The date '01/02/2027' could be 2027-01-02 or 2027-02-01"),
        ("5,Bo,excluded,31/02/2027", "Write the date like"),
        ("5,Bo,excluded,14/03/27", "Write the date like"),
        ("5,Bo,,2027-01-31", "It has an end date, but no status"),
        ("Total,1,,", "'Total' is not a member number"),
        ("Page 1 of 1,,,", "'PAGE 1 OF 1' looks like a remark"),
    ],
)
def test_a_bad_row_is_named(row, cause):
    with pytest.raises(BadValue) as refused:
        read(f"number,name,status,until\n1,Ada,,\n\n{row}\n")
    assert f"Line 4: {cause}" in refused.value.message


@pytest.mark.parametrize(
    ("data", "layout", "cause"),
    [
        ("88001,Ada Wong\n", MEMBERS, "is a header with number"),
        ("number,card no\n1,2\n", MEMBERS, "number and card no could each be the number"),
        ("number,name\n", MEMBERS, "no rows below its header"),
        (PLAIN.encode("big5"), MEMBERS, "Line 3 is not UTF-8 text"),
        ("name,role,Password\nlee,dealer,secret\n", STAFF, "Passwords and PINs are not taken"),
        ("name,role\nlee,croupier\n", STAFF, "Line 2: 'croupier' is not a role"),
    ],
)
def test_a_file_that_cannot_be_read_names_the_cause(data, layout, cause):
    with pytest.raises(BadValue, match=cause):
        read(data, layout)

import csv
import io
import subprocess
import sys
import tempfile
from decimal import Decimal
from itertools import count, islice
from zipfile import ZipFile

import pytest
from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from domain.files.spreadsheets import csv_chunks, xlsx_chunks

FORMULAS = ["=1+1", "+1", "-2+3", "@SUM(A1)", "\t=1", " =1", "＝1"]


def book(header, rows, **options):
    return load_workbook(io.BytesIO(b"".join(xlsx_chunks("Bets", header, rows, **options))))


def test_csv_is_marked_as_utf_8_and_keeps_amounts_as_plain_numbers():
    row = ['陈, "美玲"', Decimal("-17.08"), Decimal("1E+3"), True, None]
    data = b"".join(csv_chunks(list("abcde"), [row]))
    assert data == '\ufeffa,b,c,d,e\r\n"陈, ""美玲""",-17.08,1000,true,\r\n'.encode()


def test_csv_text_never_starts_a_formula():
    text = b"".join(csv_chunks(["name"], [[one] for one in FORMULAS])).decode()
    assert list(csv.reader(io.StringIO(text)))[1:] == [[f"'{one}"] for one in FORMULAS]


def test_xlsx_text_stays_text_letter_for_letter():
    texts = [*FORMULAS, "陈美玲", "007", "#N/A", "<b>&", "bell\a", "_x0041_"]
    cells = book(["name"], [[text] for text in texts])["Bets"]["A"][1:]
    assert [(cell.data_type, unescape(cell.value)) for cell in cells] == [("s", t) for t in texts]


def test_xlsx_amounts_are_numbers_with_their_currencys_places_unless_they_would_be_rounded():
    amounts = ["-17.08", "2500", "1.500", "12345678901234.56"]
    cells = book(["net"], [[Decimal(amount)] for amount in amounts])["Bets"]["A"][1:]
    assert [(cell.value, cell.number_format) for cell in cells] == [
        (-17.08, "#,##0.00"),
        (2500, "#,##0"),
        (1.5, "#,##0.000"),
        ("12345678901234.56", "General"),
    ]


@pytest.mark.parametrize(
    ("rows", "sheets"),
    [
        (0, {"Bets": ["n"]}),
        (2, {"Bets": ["n", 0, 1]}),
        (3, {"Bets": ["n", 0, 1], "Bets 2": ["n", 2]}),
    ],
)
def test_a_full_sheet_goes_on_in_the_next(rows, sheets):
    made = book(["n"], [[n] for n in range(rows)], sheet_rows=3)
    assert {sheet.title: [cell.value for cell in sheet["A"]] for sheet in made} == sheets


def test_xlsx_holds_an_amounts_own_digits():
    data = b"".join(xlsx_chunks("Bets", ["net"], [[Decimal("9.95")]]))
    assert b"<v>9.95</v>" in ZipFile(io.BytesIO(data)).read("xl/worksheets/sheet1.xml")


def test_csv_goes_out_long_before_the_last_row_is_read():
    numbers = count()
    chunks = csv_chunks(["n"], ([n] for n in numbers))
    assert all(islice(chunks, 3))
    chunks.close()
    assert next(numbers) < 50_000


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return tmp_path


def test_an_endless_workbook_can_be_abandoned_and_leaves_no_file(temporary):
    chunks = xlsx_chunks("Bets", ["n"], ([n] for n in count()), sheet_rows=600)
    list(islice(chunks, 1000))
    assert len(list(temporary.glob("openpyxl.*"))) == 2
    chunks.close()
    assert list(temporary.iterdir()) == []


def test_a_workbook_that_is_finished_or_fails_leaves_no_file(temporary):
    book(["n"], [[1]])
    with pytest.raises(ZeroDivisionError):
        book(["n"], ([1 // (600 - n)] for n in count()))
    assert list(temporary.iterdir()) == []


def test_openpyxl_is_not_imported_for_other_formats():
    code = "import sys, domain.files.report_exports; sys.exit('openpyxl' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)

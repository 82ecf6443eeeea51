import tracemalloc
from datetime import date

import pytest

from domain.errors import BadValue
from tests.domain.files.histories.checking import findings, verdicts, workbook
from tests.domain.files.histories.swollen import PARTS, SHEET, SWOLLEN, packed, with_rows


@pytest.mark.parametrize("way", SWOLLEN)
def test_a_swollen_workbook_takes_little_memory(way):
    make, outcome = SWOLLEN[way]
    data = make(330_000 if way == "parts" else 100_000)
    verdicts(packed(PARTS))  # so that no import is counted
    tracemalloc.start()
    try:
        said = verdicts(data, unpacked_mb=2)
    except BadValue as refusal:
        said = str(refusal)
    finally:
        peak_bytes = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert said == outcome if outcome.startswith("ok") else outcome in said
    assert peak_bytes < 5_000_000


def test_text_is_joined_from_its_runs_without_its_pronunciation():
    runs = "<r><t>K 9</t></r><r><t> 7_x000D_ K</t></r><rPh><t>kyuu</t></rPh>"
    assert verdicts(with_rows(f'<row><c t="inlineStr"><is>{runs}</is></c></row>')) == "ok ok"


def test_a_formula_is_read_as_its_saved_value():
    assert verdicts(with_rows('<row><c t="str"><f>B1</f><v>2 3 4 2</v></c></row>')) == "ok fault"


def test_a_row_out_of_order_is_still_checked():
    row = '<row r="1"><c t="str"><v>2 3 4 2</v></c></row>'
    assert verdicts(with_rows(row)) == "ok fault"


def test_tags_may_have_a_prefix():
    xml = PARTS[SHEET].replace("<", "<x:").replace("<x:/", "</x:").replace("xmlns=", "xmlns:x=")
    assert verdicts(packed(PARTS | {SHEET: xml})) == "ok"


def test_a_hand_that_became_a_date_is_shown_as_one():
    found = findings(workbook(Hands=[["player", "banker"], [date(2026, 5, 9), "7 K"]]))
    assert "Cannot read '2026-05-09" in found[0].problem

"""Small workbooks that would take a careless reader much memory. `n` scales each of them."""

import io
import struct
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

from tests.domain.files.histories.checking import workbook

SHEET, STRINGS, STYLES = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml", "xl/styles.xml"
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'


def _one_hand_in_shared_strings():
    with ZipFile(io.BytesIO(workbook(Hands=[]))) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    rows = numbered('<row><c t="s"><v>{}</v></c></row>', 2)
    parts[SHEET] = f"<worksheet {_MAIN}><sheetData>{rows}</sheetData></worksheet>"
    parts[STRINGS] = f"<sst {_MAIN}><si><t>cards</t></si><si><t>K 9 7 K</t></si></sst>"
    kind = f"{_SCHEMAS}/officeDocument/2006/relationships/sharedStrings"
    media = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    for part, entry in {
        "xl/_rels/workbook.xml.rels": f'<Relationship Id="s" Type="{kind}" Target="/{STRINGS}"/>',
        "[Content_Types].xml": f'<Override PartName="/{STRINGS}" ContentType="{media}"/>',
    }.items():
        if "sharedStrings" not in parts[part]:
            parts[part] = parts[part].replace("</", f"{entry}</")
    return parts


def packed(parts, method=ZIP_DEFLATED):
    file = io.BytesIO()
    with ZipFile(file, "w", method) as archive:
        for name, xml in parts.items():
            archive.writestr(name, xml)
    return file.getvalue()


def with_more(part, before, xml, method=ZIP_DEFLATED):
    assert before in PARTS[part]
    return packed(PARTS | {part: PARTS[part].replace(before, xml + before, 1)}, method)


def with_rows(xml):
    return with_more(SHEET, "</sheetData>", xml)


def understated(n, method=ZIP_DEFLATED):
    data = bytearray(with_more(STYLES, "</styleSheet>", " " * 250 * n, method))
    entry = data.rindex(STYLES.encode()) - 46
    struct.pack_into("<I", data, entry + 24, 3000)
    return bytes(data)


def text_cell(text):
    return f'<c t="inlineStr"><is><t>{text}</t></is></c>'


def numbered(pattern, n):
    return "".join(map(pattern.format, range(n)))


PARTS = _one_hand_in_shared_strings()
# What each gives: the verdicts, or part of the refusal.
SWOLLEN = {
    "understated size": (understated, "damaged"),
    "understated, with bzip2": (lambda n: understated(n, ZIP_BZIP2), "damaged"),
    "cells in a row": (lambda n: with_rows(f"<row>{'<c/>' * n}</row>"), "damaged"),
    "nesting": (lambda n: with_rows("<a>" * n + "</a>" * n), "damaged"),
    "attributes": (lambda n: with_rows("<row" + numbered(' a{}=""', n) + "/>"), "damaged"),
    "tag names": (lambda n: with_rows(numbered("<a{}/>", n)), "damaged"),
    "entities": (
        lambda n: with_more(SHEET, "<worksheet", f'<!DOCTYPE a [<!ENTITY b "{"x" * n}">]>'),
        "damaged",
    ),
    "parts": (lambda n: packed(PARTS | dict.fromkeys(map(str, range(n // 30)), "")), "damaged"),
    "shared strings": (lambda n: with_more(STRINGS, "</sst>", "<si/>" * n), "too much text"),
    "a long cell": (
        lambda n: with_rows(f"<row>{text_cell('😀' + 'x' * 15 * n)}</row>"),
        "ok fault",
    ),
    "runs in a string": (lambda n: with_more(STRINGS, "</si>", "<r><t/></r>" * n), "ok"),
    "styles": (lambda n: with_more(STYLES, "</cellXfs>", "<xf/>" * n), "ok"),
    "row heights": (lambda n: with_rows('<row ht="1"/>' * (n // 2)), "ok"),
    "unknown elements": (lambda n: with_more("xl/workbook.xml", "</workbook>", "<a/>" * n), "ok"),
}

"""Checking a file that is given as text, bytes or a workbook's rows."""

import io

from openpyxl import Workbook

from domain.files.histories.history import History
from domain.files.histories.limits import Limits


def findings(content, *choices, encoding=None, **limits):
    data = content.encode() if isinstance(content, str) else content
    return list(History(io.BytesIO(data), Limits(**limits), choices, encoding).findings())


def summary(text):
    return History(io.BytesIO(text.encode()), Limits()).summary()


def verdicts(*arguments, **options):
    return " ".join(found.verdict for found in findings(*arguments, **options))


def workbook(**sheets):
    book, file = Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()

"""A report as records for programs, and as JSON Lines, CSV or XLSX."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from domain.clock import utc_text
from domain.files.book_exports import Sheet
from domain.files.round_exports import MEDIA_TYPES, require_one_of
from domain.files.spreadsheets import csv_chunks, xlsx_chunks
from domain.game.money import Currency
from domain.gaming_day import Calendar
from domain.views.patrons.visits import VisitView
from domain.views.reports.dealers import DealerLine
from domain.views.reports.figures import NAMES, SUMS
from domain.views.reports.parameters import PARTS
from domain.views.reports.report import Report, ReportLine
from domain.views.reports.signed import Adjustment

_ADJUSTMENT = ("day", "table", "at", "by", "cause", "round_id", "currency", *SUMS)
_SIGNED = ("signed_by", "signed_at", *(f"signed_{name}" for name in SUMS), "adjustments")
_VISIT = ("visit_id", "day", "table", "seat", "slot", "patron_id", "member_number", "name")
_STAY = ("seated_at", "left_at", "basis", "rated_by", "rounds", "edge", "currency")
_VISIT_MONEY = ("average_bet", "turnover", "buy_ins", "chips_in", "chips_out", "win", "theo")

Record = dict[str, Any]


def line_record(line: ReportLine, currency: Currency) -> Record:
    signed = None
    if line.sign_off and line.signed:
        signature = {"by": line.sign_off.by, "at": utc_text(line.sign_off.at)}
        signed = signature | line.signed.written(currency)
    return {
        **line.key,
        **(line.patron_details if "patron" in line.key else {}),
        "currency": currency.code,
        **line.figures.written(currency),
        "signed": signed,
        "adjustments": [adjustment_record(each, currency) for each in line.adjustments],
    }


def adjustment_record(adjustment: Adjustment, currency: Currency) -> Record:
    return {
        "day": str(adjustment.day),
        "table": adjustment.table,
        "at": utc_text(adjustment.at),
        "by": adjustment.by,
        "cause": adjustment.cause,
        "round_id": adjustment.round_id,
        "currency": currency.code,
        **adjustment.change.written(currency, SUMS),
    }


def visit_record(visit: VisitView, currency: Currency, calendar: Calendar) -> Record:
    who, day = visit.who, str(calendar.day_of(visit.seated_at))
    where = visit.id, day, visit.table, visit.seat, visit.slot
    times = utc_text(visit.seated_at), visit.left_at and utc_text(visit.left_at)
    play = visit.basis.value, visit.rated_by, visit.rounds, visit.edge, currency.code
    amounts = (getattr(visit, name) for name in _VISIT_MONEY)
    money = (None if each is None else Decimal(currency.plain(each)) for each in amounts)
    values = *where, who.id, who.member_number, who.name or None, *times, *play, *money
    return dict(zip((*_VISIT, *_STAY, *_VISIT_MONEY), values, strict=True))


@dataclass(frozen=True, slots=True)
class ReportFile:
    """Adjustments are a file of their own, so that no column of a sheet counts anything twice."""

    format: str
    of: str = "lines"

    def __post_init__(self) -> None:
        require_one_of(MEDIA_TYPES, self.format, "format")
        require_one_of(PARTS, self.of, "of")

    def chunks(self, report: Report, currency: Currency) -> Iterator[bytes]:
        if self.of == "lines":
            records = (line_record(line, currency) for line in report.lines)
            keys = report.query.by + ("member_number", "patron_name") * (
                "patron" in report.query.by
            )
            header = (*keys, "currency", *NAMES, *_SIGNED * report.query.is_as_signed)
        else:
            records = (adjustment_record(each, currency) for each in report.adjustments)
            header = _ADJUSTMENT
        return self._written(header + self._extra_names(report), records)

    @staticmethod
    def _extra_names(report: Report) -> tuple[str, ...]:
        every = [report.total, *(each.change for each in report.adjustments)]
        return tuple(dict.fromkeys(name for figures in every for name in figures.extra_names))

    def visit_chunks(
        self, visits: Iterable[VisitView], currency: Currency, calendar: Calendar
    ) -> Iterator[bytes]:
        records = (visit_record(visit, currency, calendar) for visit in visits)
        return self._written((*_VISIT, *_STAY, *_VISIT_MONEY), records)

    def dealer_chunks(self, lines: Iterable[DealerLine]) -> Iterator[bytes]:
        return self._written(DealerLine._fields, (line._asdict() for line in lines))

    def sheet_chunks(self, sheet: Sheet) -> Iterator[bytes]:
        return self._written(sheet.header, sheet.records())

    def _written(self, header: Sequence[str], records: Iterable[Record]) -> Iterator[bytes]:
        if self.format == "jsonl":
            texts = (json.dumps(r, ensure_ascii=False, default="{:f}".format) for r in records)
            return (f"{text}\n".encode() for text in texts)
        rows = ([flat.get(column) for column in header] for flat in map(_flat, records))
        if self.format == "csv":
            return csv_chunks(header, rows)
        return xlsx_chunks(self.of.title(), header, rows)


def _flat(record: Record) -> Mapping[str, Any]:
    signed = {f"signed_{name}": value for name, value in (record.get("signed") or {}).items()}
    return record | signed | {"adjustments": len(record["adjustments"]) if signed else None}

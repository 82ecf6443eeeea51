"""What every list does alike: it sorts by `?sort=`, pages, and is a file with `?format=`.

A page declares its columns once, and gives a `Fetch`. templates/parts/listing.html draws the rest.
An index gives the list's own order and its reverse, however long it is. Any other order is made in
memory, of only the first `most_sorted`, and the page says when there are more.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Any, Generic, Literal, TypeVar
from urllib.parse import urlencode

from flask import Response, request, stream_with_context, url_for

from domain.application.rounds.exports import export_chunks
from domain.clock import utc_text
from domain.files.round_exports import MEDIA_TYPES, require_one_of
from domain.files.spreadsheets import Cell, csv_chunks, xlsx_chunks
from domain.views.ordering import Order, Value
from webadmin.live import streams as live
from webadmin.schemas.page_requests import PageQuery, from_address
from webadmin.site.context import casino, permit

T = TypeVar("T")
# From a mark (None at first), a limit and "oldest first": the items, and the next page's mark.
Fetch = Callable[[Any, int, bool], tuple[Sequence[T], object]]
_EXPORTED_AT_ONCE = 100


@dataclass(frozen=True, slots=True)
class Column(Generic[T]):
    name: str  # in the address, and in a file's header
    heading: str | None  # without one, it is only in files
    value: Callable[[T], Value]
    kind: Literal["text", "time", "number", "money"] = "text"  # a serial number is a time

    def cell(self, item: T) -> Cell:
        value = self.value(item)
        if isinstance(value, datetime):
            return utc_text(value)
        if self.kind == "money" and isinstance(value, int):
            return Decimal(casino().currency.plain(value))
        return value


@dataclass(frozen=True, slots=True)
class Listing(Generic[T]):
    name: str  # of its file
    endpoint: str
    columns: Sequence[Column[T]]
    indexed: str | None = None  # the column by which `Fetch` goes, either way
    mark: str = "before"  # what the address calls the mark
    per_page: int = 50
    most_sorted: int = 1000

    def show(self, fetch: Fetch[T], given: Mapping[str, str], mark: object = None) -> "Shown[T]":
        """`given` are the filters, which every link keeps."""
        order = self._order()
        if order is None or order.column == self.indexed:
            items, following = fetch(mark, self.per_page, bool(order and not order.descending))
            place = {self.mark: following} if following is not None else None
            return Shown(self, items, given, order, mark is not None, place)
        items, is_cut = self._sorted(fetch, order)
        page = from_address(PageQuery)["page"] or 1
        start, end = (page - 1) * self.per_page, page * self.per_page
        place = {"page": page + 1} if end < len(items) else None
        return Shown(self, items[start:end], given, order, page > 1, place, is_cut)

    def file(self, fetch: Fetch[T]) -> Response:
        """Every page of what `show` gives. Any refusal comes before the first byte."""
        permit(export_chunks)
        kind, order = request.args["format"], self._order()
        require_one_of(("csv", "xlsx"), kind, "format")
        if order is None or order.column == self.indexed:
            items = _every(fetch, bool(order and not order.descending))
        else:
            items = iter(self._sorted(fetch, order)[0])
        header = [column.name for column in self.columns]
        rows = ([column.cell(item) for column in self.columns] for item in items)
        title = self.name.title()
        chunks = csv_chunks(header, rows) if kind == "csv" else xlsx_chunks(title, header, rows)
        return Response(
            stream_with_context(chunks),
            content_type=MEDIA_TYPES[kind],
            headers={"Content-Disposition": f'attachment; filename="sabot-{self.name}.{kind}"'},
        )

    def _order(self) -> Order | None:
        return Order.parse(request.args.get("sort"), [c.name for c in self.columns if c.heading])

    def _sorted(self, fetch: Fetch[T], order: Order) -> tuple[list[T], bool]:
        items, following = fetch(None, self.most_sorted, False)
        column = next(each for each in self.columns if each.name == order.column)
        return order.arrange(items, column.value), following is not None


@dataclass(frozen=True, slots=True)
class Shown(Generic[T]):
    listing: Listing[T]
    rows: Sequence[T]
    given: Mapping[str, str]
    order: Order | None  # None for the list's own
    has_earlier: bool = False
    following: Mapping[str, object] | None = None
    is_cut: bool = False  # more match than were sorted

    def address(self, **changes: object) -> str:
        values = {**self.given, "sort": self.order, **changes}
        query = urlencode({name: value for name, value in values.items() if value is not None})
        return f"{url_for(self.listing.endpoint)}?{query}".removesuffix("?")


def wants_file() -> bool:
    return request.method == "GET" and "format" in request.args


def at_hand(name: str, endpoint: str, columns: Sequence[Column[T]]) -> Listing[T]:
    """For a list that is short enough to be read whole, and is fetched with `whole`."""
    return Listing(name, endpoint, columns, mark="after", per_page=200, most_sorted=100_000)


def whole(items: Sequence[T]) -> Fetch[T]:
    """Its mark is the number of items before the page."""

    def fetch(mark: int | None, limit: int, _oldest_first: bool) -> tuple[Sequence[T], object]:
        end = (mark or 0) + limit
        return items[mark:end], end if end < len(items) else None

    return fetch


def keyed(read: Callable[[Any, int, bool], Sequence[T]], key: Callable[[T], int]) -> Fetch[T]:
    """For a query that goes on from an item's key, and does not say whether there is more."""

    def fetch(mark: int | None, limit: int, oldest_first: bool) -> tuple[Sequence[T], object]:
        found = read(mark, limit + 1, oldest_first)
        return found[:limit], key(found[limit - 1]) if len(found) > limit else None

    return fetch


def _every(fetch: Fetch[T], oldest_first: bool) -> Iterator[T]:
    """Each page is a query of its own, so a paused download holds nothing of the store."""

    def onward(items: Sequence[T], mark: object) -> Iterator[T]:
        yield from items
        while mark is not None:
            items, mark = fetch(mark, _EXPORTED_AT_ONCE, oldest_first)
            yield from items

    return live.giving_way(onward(*fetch(None, _EXPORTED_AT_ONCE, oldest_first)))

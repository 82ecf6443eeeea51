"""Importing the member list. The file is read before the write lock is taken."""

from dataclasses import dataclass, field
from datetime import date
from typing import IO
from uuid import UUID

from domain.application.access import Actor, Permission
from domain.application.casino import Casino
from domain.application.contexts import CommandContext
from domain.application.imports import Imported
from domain.application.patrons.exclusions import announce_seated
from domain.application.patrons.members import give_status
from domain.application.patrons.records import begin_record, person
from domain.application.use_cases import needs
from domain.errors import BadValue
from domain.files.lists import ParsedList, read_list
from domain.files.member_list import MEMBERS, ListedMember
from domain.language import _, ngettext
from domain.model.note import Note
from domain.model.patron import MemberStatus
from domain.model.table import Table
from domain.store import patron_details
from domain.store.aggregate_cache import AggregateCache
from domain.store.patron_details import Details
from domain.store.patron_remarks import reasons
from domain.views.directory import everyone
from domain.views.patrons.standing import Term, terms

# Each change writes a few events under the write lock, and every table's bets wait meanwhile.
MOST_STATUS_CHANGES = 10_000
_NUMBERS_NAMED = 10
_ACTIVE = Term()


@dataclass(slots=True)
class _Changes:
    known: dict[str, tuple[str, str]]  # each member's id and name, by their number
    added: dict[str, str] = field(default_factory=dict)  # names, by number
    renamed: dict[str, str] = field(default_factory=dict)
    statuses: dict[str, tuple[Term, str]] = field(default_factory=dict)  # with their reasons
    lifted: list[str] = field(default_factory=list)
    lapsed: list[str] = field(default_factory=list)  # given a status that has already run out

    @property
    def updated(self) -> int:
        return len((self.renamed.keys() | self.statuses.keys()) - self.added.keys())


@needs(Permission.ENROL)
def import_members(
    casino: Casino, actor: Actor, file: IO[bytes], encoding: str | None, dry_run: bool
) -> Imported:
    """Adds and updates members: all of them, or none. Nobody is removed."""
    casino.permit(actor, Permission.ENROL)
    listing = read_list(file, encoding, MEMBERS)
    if dry_run:
        with casino.query(actor, Permission.ENROL) as sql:
            today = casino.installation.calendar.day_of(casino.clock())
            changes = _compare(AggregateCache(sql), listing, today)
    else:
        spare_ids = [str(casino.new_id()) for _each in listing.rows]
        with casino.command(actor, Permission.ENROL) as context:
            changes = _compare(context.tx, listing, context.today)
            _store(context, changes, dict(zip(changes.added, spare_ids, strict=False)))
    added, updated = len(changes.added), changes.updated
    notes = listing.notes + _warnings(changes, listing)
    return Imported(dry_run, added, updated, len(listing.rows) - added - updated, notes)


def _compare(cache: AggregateCache, listing: ParsedList[ListedMember], today: date) -> _Changes:
    sql = cache.sql
    rows = patron_details.all_details(sql)
    changes = _Changes({number: (each, name) for each, number, name in rows if number})
    given, why = terms(sql), reasons(sql)
    for number, (_place, listed) in listing.rows.items():
        member, name = changes.known.get(number, ("", ""))
        if not member:
            changes.added[number] = listed.name
        elif listed.name and listed.name != name:
            changes.renamed[number] = listed.name
        if listed.status is None:
            continue
        was, reason = given.get(member, _ACTIVE), why.get(member, "")
        now = was.on(today)
        # While the status stays the same, a blank end date or reason keeps the old one.
        is_same = listed.status is now.status
        term = Term(listed.status, listed.until or (now.until if is_same else None))
        if term in (was, now) and listed.reason in ("", reason):
            continue
        changes.statuses[number] = term, listed.reason or (reason if is_same else "")
        if now.status is MemberStatus.EXCLUDED and term.on(today).status is not now.status:
            changes.lifted.append(number)
        elif term.until and term.until < today:
            changes.lapsed.append(number)
    if len(changes.statuses) > MOST_STATUS_CHANGES and _is_play_going_on(cache):
        text = _(
            "The file changes the status of {count:,} members, which would hold up play. Split it "
            "into files that change at most {most:,}, or import it while no table has a dealer.",
            count=len(changes.statuses),
            most=MOST_STATUS_CHANGES,
        )
        raise BadValue(text, "file")
    return changes


def _is_play_going_on(cache: AggregateCache) -> bool:
    return any(table.dealer.now for table in everyone(cache, Table))


def _store(context: CommandContext, changes: _Changes, new_ids: dict[str, str]) -> None:
    if not (changes.added or changes.updated):
        return
    sql, marked = context.tx.sql, set[UUID]()
    patron_details.add_details(sql, [(new_ids[n], n, name) for n, name in changes.added.items()])
    for number, name in changes.renamed.items():
        patron_details.save_details(sql, Details(changes.known[number][0], number, name))
    for number, (term, reason) in changes.statuses.items():
        if number in new_ids:
            member = begin_record(context, new_ids[number])
        else:
            member = person(context, changes.known[number][0])
        give_status(context, member, term, reason)
        marked.add(member.id)
    announce_seated(context, marked)
    counts = len(changes.added), changes.updated
    context.tx.add(Note.of_import(context.casino.new_id(), *counts, context.moment))


def _warnings(changes: _Changes, listing: ParsedList[ListedMember]) -> list[str]:
    notes: list[str] = []
    if lifted := changes.lifted:
        notes.append(
            ngettext(
                "The file lifts {count:,} exclusion: {numbers}",
                "The file lifts {count:,} exclusions: {numbers}",
                len(lifted),
                numbers=_first_few(lifted),
            )
        )
    if changes.lapsed:
        text = _(
            "These members' end dates have passed, so they are active: {numbers}",
            numbers=_first_few(changes.lapsed),
        )
        notes.append(text)
    unlisted = {number.lstrip("0") for number in changes.known.keys() - listing.rows.keys()}
    if twins := [number for number in changes.added if number.lstrip("0") in unlisted]:
        notes.append(
            _(
                "These new numbers differ from a member's only in their leading zeros, which a "
                "spreadsheet may have dropped: {numbers}",
                numbers=_first_few(twins),
            )
        )
    return notes


def _first_few(numbers: list[str]) -> str:
    return ", ".join(numbers[:_NUMBERS_NAMED]) + ("…" if numbers[_NUMBERS_NAMED:] else ".")

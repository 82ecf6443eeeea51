"""The site's menu: a role's everyday pages, and then the others that it may open, by job."""

from typing import NamedTuple

from flask import Flask, request

from domain.language import _, pgettext
from domain.model.staff import Role
from webadmin.site.context import may


class Item(NamedTuple):
    path: str
    label: str
    permission: str = "AUDIT"


_BY_JOB = {
    pgettext("part of the menu", "Play"): (
        Item("/", _("Floor"), "VIEW"),
        Item("/alerts", _("Alerts")),
        Item("/rounds", _("Rounds"), "VIEW"),
        Item("/patrons", _("Patrons")),
        Item("/members", _("Members"), "CAGE"),
    ),
    _("Books"): (
        Item("/count-room", _("Count room"), "COUNT"),
        Item("/slips", _("Slips"), "PAPERS"),
        Item("/markers", _("Markers"), "PAPERS"),
        Item("/boxes", _("Boxes")),
        Item("/closing", _("Close a day")),
        Item("/reports", _("Reports")),
        Item("/reports/master", _("Master report")),
        Item("/reports/cash", _("Cash log")),
        Item("/reports/rolling", _("Rolling")),
        Item("/reports/journal", _("Journal")),
        Item("/reports/ratings", _("Ratings")),
        Item("/reports/dealers", _("Dealers")),
    ),
    _("Audit"): (
        Item("/protection", _("Protection"), "PROTECT"),
        Item("/log", _("Log")),
        Item("/integrity", _("Integrity")),
        Item("/check", _("Check a file")),
    ),
    _("Set-up"): (
        Item("/admin/tables", _("Tables")),
        Item("/admin/rules", _("Rules")),
        Item("/admin/staff", _("Staff")),
        Item("/admin/books", _("Procedures")),
        Item("/admin/display", _("Displays")),
    ),
}
# Alerts is never folded away, since it carries the count.
_EVERYDAY: dict[Role | None, tuple[str, ...]] = {
    Role.DEALER: ("/", "/rounds", "/slips", "/markers"),
    Role.CASHIER: ("/members", "/count-room", "/slips", "/markers"),
    Role.SUPERVISOR: ("/", "/alerts", "/rounds", "/patrons"),
    Role.AUDITOR: ("/", "/alerts", "/rounds", "/reports", "/log"),
    Role.SURVEILLANCE: ("/", "/alerts", "/rounds", "/patrons", "/protection"),
    Role.ADMIN: ("/", "/alerts", "/admin/tables", "/admin/rules", "/admin/staff"),
}


class Menu(NamedTuple):
    links: list[Item]
    groups: dict[str, list[Item]]
    current: Item | None


def register(app: Flask) -> None:
    app.add_template_global(menu_for)


def menu_for(role: Role | None) -> Menu:
    allowed = [(job, i) for job, items in _BY_JOB.items() for i in items if may(i.permission)]
    links, groups = list[Item](), dict[str, list[Item]]()
    for job, item in allowed:
        is_everyday = item.path in _EVERYDAY.get(role, ("/", "/alerts"))
        (links if is_everyday else groups.setdefault(job, [])).append(item)
    links += [items[0] for items in groups.values() if len(items) == 1]
    above = [item for _job, item in allowed if f"{request.path}/".startswith(f"{item.path}/")]
    return Menu(
        links,
        {job: items for job, items in groups.items() if len(items) > 1},
        max(above, key=lambda item: len(item.path), default=None),
    )

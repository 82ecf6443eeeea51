"""Managing tables and rules profiles."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from domain.application.access import Permission
from domain.application.casino import Casino
from domain.application.contexts import CommandContext
from domain.application.edits import check_unchanged
from domain.application.rounds.dealing import vacate
from domain.application.rounds.play import Play
from domain.application.use_cases import command
from domain.errors import BadValue, WrongMoment
from domain.game.rules import Rules
from domain.game.rules_file import BUILT_IN, load_rules, parse_rules, rules_text
from domain.game.stored_rules import stored_rules
from domain.language import _, joined
from domain.model.base import clean_name
from domain.model.profile import Profile
from domain.model.reader_wordings import Cause
from domain.model.table import Settings, Table
from domain.model.terminal import LONGEST_COUNTDOWN_SECONDS, MOST_TERMINALS
from domain.model.video import clean_template
from domain.store.aggregate_cache import AggregateCache
from domain.store.database import Connection
from domain.views.directory import everyone, get_by_name, names

# Two spellings of one port give one identity. The driver knows how.
PortIdentity = Callable[[str], str]
_NOT_THE_FLOORS: dict[str, Any] = {
    "terminals": 0,
    "countdown": 0,
    "profile": "",
    "video": "",
    "pit": "",
}  # no reading hangs on these


@command(Permission.MANAGE)
def add_table(
    context: CommandContext,
    name: str,
    settings: Settings,
    port_identity: PortIdentity,
    own_rules: Rules | None = None,
) -> str:
    """Returns the name as stored. `own_rules` becomes the profile that `settings` names."""
    name = clean_name(name)
    if context.tx.find(Table, Table.id_of(name)):
        raise BadValue(_("There is already a table named {name!r}.", name=name), "name")
    if own_rules:
        _adopt(context, own_rules)
    settings, rules = _checked(context, name, settings, port_identity)
    return context.tx.add(Table.add(name, settings, rules, context.moment)).name


@command(Permission.MANAGE)
def change_table(
    context: CommandContext,
    name: str,
    settings: Settings,
    port_identity: PortIdentity,
    own_rules: Rules | None = None,
    seen: str | None = None,
) -> bool:
    """False if nothing changed. `seen` is the fingerprint of the settings that were edited."""
    play = Play.at(context, name)
    table, version = play.table, play.table.version
    check_unchanged(seen, _("the settings of {table}", table=table.name), table.settings)
    if own_rules:
        _adopt(context, own_rules)
    settings, rules = _checked(context, table.name, settings, port_identity)
    if replace(settings, **_NOT_THE_FLOORS) != replace(table.settings, **_NOT_THE_FLOORS):
        play.check_no_backlog()
    if table.settings.in_use and not settings.in_use:
        _check_can_retire(play)
    _check_strands_nobody(play, rules)
    if settings.keyed != table.settings.keyed:
        _check_can_change_mode(play)
        play.end_empty_round(Cause.TABLE_CLOSED(), context.moment)
    preset = table.preset if settings.profile == table.settings.profile else None
    table.change_settings(settings, context.moment)
    follow(context, table, rules, preset)
    if not settings.in_use:
        play.end_empty_round(Cause.OUT_OF_USE(), context.moment)
        vacate(play)
    return table.version != version


@command(Permission.MANAGE)
def save_profile(context: CommandContext, name: str, toml: str, seen: str | None = None) -> str:
    """Add a profile or change it. Its tables follow from their next round. Returns its name.

    `seen` is the fingerprint of the text that was edited.
    """
    name = clean_name(name)
    profile = context.tx.find(Profile, Profile.id_of(name))
    check_unchanged(seen, _("the rules of {name}", name=name), profile.rules if profile else None)
    text = _text_of(context, toml, profile.name if profile else name)
    if profile is None:
        return context.tx.add(Profile.add(name, text, context.moment)).name
    profile.change(text, context.moment)
    for table in everyone(context.tx, Table):
        if table.settings.profile == profile.name:
            _check_strands_nobody(Play(context, table), text)
            follow(context, table, text, table.preset)
    return profile.name


def follow(
    context: CommandContext,
    table: Table,
    text: str,
    preset: str | None,
    keep_minimums: bool = False,
) -> None:
    """Give a table its profile's rules, with a preset's limits if the profile has that preset."""
    rules = stored_rules(text)
    preset = preset if preset in rules.presets else None
    text = rules_text(rules.with_preset(preset)) if preset else text
    table.set_limits(preset, text, keep_minimums, context.casino.currency, context.moment)
    table.change_rules(text, context.moment)


def profile_names(sql: Connection) -> list[str]:
    return [*BUILT_IN, *names(sql, Profile)]


def profile_or_file(casino: Casino, given: str) -> tuple[str, Rules | None]:
    """The name of the profile that somebody means, with its rules if they came from a file."""
    with casino.store.query() as sql:
        if given in profile_names(sql):
            return given, None
    rules = load_rules(given)
    if rules.name.casefold() in BUILT_IN:  # a copy of a built-in profile, perhaps edited
        rules = replace(rules, name=f"house {rules.name}")
    return rules.name, rules


def profile_text(cache: AggregateCache, name: str) -> str:
    if name in BUILT_IN:
        return rules_text(load_rules(name))
    return get_by_name(cache, Profile, name).rules


def _check_can_retire(play: Play) -> None:
    """Out of use, a table has no dealer, and so nobody to count its tray or to free its seats."""
    tray, seats = play.tray, sorted({chair.seat for chair in play.table.seated})
    if play.in_play and not play.in_play.is_blank:
        raise WrongMoment(_("A round is being played at this table."))
    left = {
        _("its tray is open"): tray and tray.is_open,
        _("commission is owed"): tray and tray.owed,
        _("patrons are seated ({seats})", seats=", ".join(seats)): seats,
    }
    if reasons := joined((reason for reason, holds in left.items() if holds), "; "):
        raise WrongMoment(
            _("{table} cannot go out of use: {reasons}.", table=play.table.name, reasons=reasons)
        )


def _check_can_change_mode(play: Play) -> None:
    """So that every round, visit and period of the tray is wholly keyed or wholly not."""
    is_playing = play.in_play and not play.in_play.is_blank
    if is_playing or play.table.seated or (play.tray and play.tray.is_open):
        raise WrongMoment(
            _("Close the table before you change whether its bets are keyed."), "keyed"
        )


def _check_strands_nobody(play: Play, rules: str) -> None:
    if rules == play.table.rules.now:
        return
    chairs = {*play.table.seated, *(play.tray.owed if play.tray else ())}
    removed = {*stored_rules(play.table.rules.now).seats} - {*stored_rules(rules).seats}
    if taken := sorted({chair.seat for chair in chairs} & removed):
        raise WrongMoment(
            _(
                "These rules have no seat {taken}, which is taken at {table}. "
                "Let its patron leave first.",
                taken=taken[0],
                table=play.table.name,
            )
        )


def _adopt(context: CommandContext, rules: Rules) -> None:
    name = clean_name(rules.name)
    text = _text_of(context, rules_text(rules), name)
    profile = context.tx.find(Profile, Profile.id_of(name))
    if profile is None:
        context.tx.add(Profile.add(name, text, context.moment))
    elif profile.rules != text:
        raise BadValue(
            _(
                "A different profile is already named {name!r}. Give this one another name.",
                name=name,
            )
        )


def _text_of(context: CommandContext, toml: str, name: str) -> str:
    if name.casefold() in BUILT_IN:
        raise BadValue(
            _("{name!r} is a built-in profile. Give yours another name.", name=name), "name"
        )
    try:
        rules = replace(parse_rules(toml), name=name)
        rules.check_currency(context.casino.currency)
    except BadValue as error:
        raise BadValue(
            _("Cannot use these rules: {error}", error=error.message), "rules"
        ) from error
    return rules_text(rules)


def _checked(
    context: CommandContext, name: str, settings: Settings, port_identity: PortIdentity
) -> tuple[Settings, str]:
    profile = clean_name(settings.profile)
    if profile not in BUILT_IN and not context.tx.find(Profile, Profile.id_of(profile)):
        raise BadValue(_("There is no rules profile named {profile!r}.", profile=profile), "rules")
    rules = profile_text(context.tx, profile)
    settings = replace(settings, profile=stored_rules(rules).name, floor=clean_name(settings.floor))
    pit = _spelt_as_before(context, clean_name(settings.pit)) if settings.pit.strip() else ""
    settings = replace(settings, video=clean_template(settings.video), pit=pit)
    for field, most in ("terminals", MOST_TERMINALS), ("countdown", LONGEST_COUNTDOWN_SECONDS):
        if not 0 <= getattr(settings, field) <= most:
            raise BadValue(_("Give a number from 0 to {most}.", most=most), field)
    if settings.terminals and not settings.keyed:
        raise BadValue(_("A table whose bets are not keyed can have no terminals."), "terminals")
    if settings.reader.port and settings.in_use:
        line = _line_of(settings, port_identity)
        for other in everyone(context.tx, Table):
            attached = other.name != name and other.settings.in_use and other.settings.reader.port
            if attached and _line_of(other.settings, port_identity) == line:
                raise BadValue(
                    _(
                        "Table {other} already uses {port}.",
                        other=other.name,
                        port=settings.reader.port,
                    ),
                    "port",
                )
    return settings, rules


def _spelt_as_before(context: CommandContext, pit: str) -> str:
    known = (table.settings.pit for table in everyone(context.tx, Table))
    return next((each for each in known if each.casefold() == pit.casefold()), pit)


def _line_of(settings: Settings, port_identity: PortIdentity) -> tuple[str, str]:
    """A device belongs to its floor's host. A network address is the same from every floor."""
    port = settings.reader.port
    return "" if "://" in port else settings.floor, port_identity(port)

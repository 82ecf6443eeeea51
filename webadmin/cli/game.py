"""Commands about the game itself. They need no installation."""

import json
from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

import click

from domain.errors import BadValue
from webadmin.cli.options import json_option, say

if TYPE_CHECKING:
    from rich.console import Console

    from domain.game.odds import Odds
    from domain.game.roads import Result
    from domain.game.rules import Rules

_COLOURS = {"B": "red", "r": "red", "P": "blue", "b": "blue", "T": "green", ".": "dim"}


@click.command()
@click.option(
    "--rules",
    "profile",
    default="standard",
    metavar="R",
    help="standard (the default), no-commission, ez, all, or a TOML file.",
)
@click.option("--decks", type=int, help="1 to 10. By default, as many as the rules say.")
@click.option("--seen", metavar="CARDS", help='Cards that are gone from the shoe, as "8S 9H 10D".')
@json_option
def odds(profile: str, decks: int | None, seen: str | None, as_json: bool) -> None:
    """Count every deal, for the exact house edge of each bet."""
    from domain.game.odds import exact_odds, idle_lines
    from domain.game.rules_file import load_rules

    rules = load_rules(profile)
    decks = rules.decks if decks is None else decks
    exact = exact_odds(rules, decks) if seen is None else _odds_after(seen, rules, decks)
    if as_json:
        edges = {kind: {"house_edge": float(bet.house_edge)} for kind, bet in exact.bets.items()}
        click.echo(json.dumps({"deals": exact.deals, "outcomes": exact.outcomes, "bets": edges}))
    else:
        _print_odds(rules, decks, exact)
    if losing := [kind for kind, bet in exact.bets.items() if bet.house_edge < 0]:
        say(f"Warning: these odds favour the patron: {', '.join(losing)}.")
    for kind, number in idle_lines(rules, decks) if rules.side_bets else ():
        say(f"Warning: no hand reaches line {number} of {kind}.")


def _odds_after(seen: str, rules: "Rules", decks: int) -> "Odds":
    from domain.game.seen_odds import odds_after
    from shoe_driver.scenarios.notation import cards_in

    try:
        cards = [written.face for written in cards_in(seen)]
    except BadValue as error:
        raise BadValue(f"--seen: {error}") from error
    return odds_after(list(filter(None, cards)), rules, decks)  # an unknown face stays in the pool


@click.command()
@click.argument("letters", nargs=-1, required=True, metavar="BPTB...")
@json_option
def roads(letters: tuple[str, ...], as_json: bool) -> None:
    """Draw the five roads of a run of results.

    B is a Banker win, P a Player win and T a tie.
    """
    from domain.game.roads import DERIVED, as_rows, big_road, derived_colours, parse_results

    results = parse_results(" ".join(letters))
    if not results:
        raise BadValue("There are no results to draw: give letters such as BPTB.")
    if as_json:
        entry = {
            "results": "".join(result.winner[0].upper() for result in results),
            **{name: derived_colours(results, lookback) for name, lookback in DERIVED.items()},
            "big_road": as_rows(big_road(results)),
        }
        click.echo(json.dumps(entry))
    else:
        _print_roads(results)


def _console() -> "Console":
    from rich.console import Console

    # A profile's name is typed text, so nothing in it may be taken for markup.
    return Console(markup=False, emoji=False, highlight=False)


def _print_odds(rules: "Rules", decks: int, exact: "Odds") -> None:
    from rich.box import SIMPLE_HEAD
    from rich.table import Column, Table

    def figures(*headers: str) -> list[Column]:
        return [Column(header, justify="right", no_wrap=True) for header in headers]

    outcomes = Table("Result", *figures("Deals", "Chance"), box=SIMPLE_HEAD)
    for winner, deals in exact.outcomes.items():
        outcomes.add_row(winner.title(), f"{deals:,}", _percent(Fraction(deals, exact.deals)))
    bets = Table(
        Column("Bet", no_wrap=True), "Pays, to 1", *figures("Wins", "House edge"), box=SIMPLE_HEAD
    )
    for kind, bet in exact.bets.items():
        bets.add_row(kind, _pays(rules, kind), _percent(bet.win_chance), _percent(bet.house_edge))
    console = _console()
    console.print(f"Rules: {rules.name}. Decks: {decks}. Six-card deals: {exact.deals:,}.")
    console.print(outcomes, bets)


def _percent(share: Fraction) -> str:
    return f"{float(share):.4%}"


def _pays(rules: "Rules", kind: str) -> str:
    from domain.game.bets import WIN

    pays = ", ".join(
        f"{to_one:f}" if line == WIN else f"{line}={to_one:f}"
        for line, to_one in rules.bets[kind].odds.items()
    )
    return f"{pays} less {rules.commission_percent:f}%" if rules.kind(kind).commissioned else pays


def _print_roads(results: "Sequence[Result]") -> None:
    from rich.box import SIMPLE_HEAD
    from rich.table import Table

    from domain.game import roads as road
    from domain.game.outcome import Winner

    console = _console()
    big = road.big_road(results)
    ties = {(mark.column, mark.row): mark.ties for mark in big if mark.ties}
    _print_grid(console, "Bead plate", road.as_rows(road.bead_plate(results)), {})
    _print_grid(console, "Big road (a number counts ties)", road.as_rows(big), ties)
    titles = [name.replace("_", " ").capitalize() for name in road.DERIVED]
    for title, lookback in zip(titles, road.DERIVED.values(), strict=True):
        rows = road.as_rows(road.derived_road(results, lookback))
        _print_grid(console, f"{title} (r is red, b blue)", rows, {})
    ask = Table("Ask road", *titles, box=SIMPLE_HEAD)
    words = {road.RED: "red", road.BLUE: "blue", None: "no mark"}
    for winner in (Winner.BANKER, Winner.PLAYER):
        colours = road.ask_road(results, winner).values()
        ask.add_row(f"If {winner.title()} wins", *(words[colour] for colour in colours))
    console.print(ask)


def _print_grid(
    console: "Console", title: str, rows: list[str], ties: dict[tuple[int, int], int]
) -> None:
    """A road that is wider than the terminal goes on in further blocks."""
    from rich.text import Text

    columns = max(1, *map(len, rows))
    tie_width = len(str(max(ties.values()))) + 1 if ties else 1
    per_block = max(1, console.width // (1 + tie_width))
    console.print(title, style="bold")
    for first in range(0, columns, per_block):
        for row, symbols in enumerate(rows):
            line = Text()
            for column, symbol in enumerate(symbols.ljust(columns, ".")[first:][:per_block], first):
                line.append(symbol, _COLOURS[symbol])
                line.append(str(ties.get((column, row), "")).ljust(tie_width), _COLOURS["T"])
            line.rstrip()
            console.print(line)
        console.print()

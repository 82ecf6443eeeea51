"""`sabot simulate`."""

import json
import math
import secrets
from pathlib import Path
from typing import TYPE_CHECKING

import click

from webadmin.cli import options
from webadmin.cli.options import casino_in, data_option, json_option, progress_bar

if TYPE_CHECKING:
    from domain.game.odds import Odds
    from domain.game.rules import Rules
    from shoe_driver.simulator.summary import Tally


@click.command()
@data_option
@click.option("--rounds", required=True, type=click.IntRange(1, 10**7), help="In all.")
@click.option("--tables", default=1, show_default=True, type=click.IntRange(1, 500))
@click.option("--seed", type=int, help="The same seed gives the same cards and bets.")
@options.rules_option
@options.protocol_option("For every table. Otherwise they take turns: {}.", required=False)
@click.option(
    "--faults",
    default=0.0,
    metavar="RATE",
    type=click.FloatRange(0, 1),
    help="The share of rounds, from 0 to 1, with a fault or a dealer's mistake.",
)
@click.option("--cheats", is_flag=True, help="Seat regulars, with a cheat of each kind among them.")
@click.option(
    "--unkeyed",
    default=0,
    metavar="N",
    type=click.IntRange(0, 500),
    help="At the last N tables, key no bets and have a supervisor rate the patrons.",
)
@click.option(
    "--pits",
    default=0,
    metavar="N",
    type=click.IntRange(0, 500),
    help="Share the tables among N pits, where a supervisor works limits, members and alerts.",
)
@json_option
def simulate(
    data: Path,
    rounds: int,
    tables: int,
    seed: int | None,
    rules: str,
    protocol: str | None,
    faults: float,
    cheats: bool,
    unkeyed: int,
    pits: int,
    as_json: bool,
) -> None:
    """Play rounds flat out on a simulated clock, and compare them with the exact odds."""
    from domain.application.installation.opening import open_simulated
    from domain.clock import utc_text
    from domain.game.odds import exact_odds
    from domain.game.rules_file import load_rules
    from domain.views.rounds.round_filter import RoundFilter
    from domain.views.rounds.search import every_round
    from shoe_driver.reader_file import load_protocol
    from shoe_driver.simulator import simulation
    from shoe_driver.simulator.summary import tally

    if math.isnan(faults):  # which no range refuses
        raise click.BadParameter("give a number from 0 to 1.", param_hint="--faults")
    tables = min(tables, rounds)
    for option, count in (("--unkeyed", unkeyed), ("--pits", pits)):
        if count > tables:
            raise click.BadParameter(f"give at most {tables}, the tables.", param_hint=option)
    if unkeyed and cheats:
        raise click.UsageError("Cheats are found by their bets, so --cheats takes no --unkeyed.")
    house = load_rules(rules)
    if protocol:
        load_protocol(protocol).check_codes({})
    seed = secrets.randbelow(10**6) if seed is None else seed
    last = range(tables - unkeyed + 1, tables + 1)
    plan = simulation.Plan(rounds, tables, seed, rules, protocol, None, faults, cheats, last, pits)
    installation = open_simulated(data)
    with progress_bar("Rounds", rounds) as progress:
        began = utc_text(simulation.simulate(installation, plan, progress))
    with casino_in(data) as casino, casino.store.query() as sql:
        counted = tally(r for r in every_round(sql, RoundFilter()) if r["opened_at"] >= began)
    odds = exact_odds(house, house.decks)
    seated = _cheats_among(plan.tables, house) if cheats else {}
    if as_json:
        click.echo(json.dumps(_as_json(seed, counted, odds) | {"cheats": seated}))
        return
    _print(seed, counted, odds, house)
    for member, description in seated.items():
        click.echo(f"Member {member} {description}.")


def _cheats_among(tables: int, house: "Rules") -> dict[str, str]:
    from shoe_driver.simulator.habits import HONEST
    from shoe_driver.simulator.regulars import cast_of

    cast = [part for number in range(tables) for part in cast_of(number + 1, tables, house)]
    return dict(
        sorted((part.member, part.description) for part in cast if part.habit not in HONEST)
    )


def _as_json(seed: int, counted: "Tally", odds: "Odds") -> dict[str, object]:
    return {
        "seed": seed,
        "rounds": counted.statuses,
        "flags": counted.flags,
        "outcomes": {
            winner: {"count": counted.winners[winner], "exact_share": ways / odds.deals}
            for winner, ways in odds.outcomes.items()
        },
        "bets": {
            kind: {
                "count": actual.bets,
                "turnover": str(actual.turnover),
                "house_win": str(actual.house_win),
                "house_edge": float(odds.bets[kind].house_edge),
            }
            for kind, actual in counted.kinds.items()
        },
    }


def _print(seed: int, counted: "Tally", odds: "Odds", house: "Rules") -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    def table(first: str, *figures: str) -> Table:
        return Table(first, *(Column(name, justify="right") for name in figures), box=box.SIMPLE)

    outcomes, settled = table("Result", "Rounds", "Actual", "Exact"), counted.winners.total()
    for winner, ways in odds.outcomes.items():
        count = counted.winners[winner]
        shares = f"{count / max(1, settled):.2%}", f"{ways / odds.deals:.2%}"
        outcomes.add_row(winner.title(), f"{count:,}", *shares)
    bets = table("Bet", "Bets", "Turnover", "House win", "Edge", "Exact")
    for kind, exact in odds.bets.items():
        if actual := counted.kinds.get(kind):
            money = f"{actual.turnover:,}", f"{actual.house_win:,}"
            edges = f"{actual.house_win / actual.turnover:.2%}", f"{float(exact.house_edge):.2%}"
            bets.add_row(house.kind(kind).label, f"{actual.bets:,}", *money, *edges)
    statuses = ", ".join(f"{count:,} {status}" for status, count in counted.statuses.items())
    flags = ", ".join(f"{n:,} {flag.replace('_', ' ')}" for flag, n in counted.flags.items())
    console = Console(markup=False, emoji=False, highlight=False)
    console.print(f"Seed {seed}: {statuses}." + (f" Flags: {flags}." if flags else ""))
    console.print(outcomes, bets)

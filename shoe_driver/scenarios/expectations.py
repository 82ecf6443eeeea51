"""Comparing a round with what its script expects."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from domain.application.contexts import CommandContext
from domain.game.cards import face_of
from domain.model.book import Spot
from domain.model.round import Round
from domain.views.alerts import open_alerts
from domain.views.rounds.record import net_of, round_record, spots_in_order
from shoe_driver.scenarios.notation import faces_text
from shoe_driver.scenarios.script import Expected


def unmet(
    context: CommandContext, round_: Round, expected: Expected, spots: Sequence[Spot]
) -> Iterator[str]:
    """A phrase for each expectation that fails. `spots` are the script's bets, in its order."""
    record = round_record(round_)
    for key, wanted in expected.items():
        got: object
        match key:
            case "nets":
                got = _nets(round_, spots)
                is_met = got == wanted
            case "player" | "banker":
                codes = record["player"] if key == "player" else record["banker"]
                got, wanted = faces_text(map(face_of, codes)), faces_text(wanted)
                is_met = got == wanted
            case "holds" | "flags" | "alerts":
                got = found = _listed(context, round_, key)
                is_met = set(wanted) <= set(found) if wanted else not found
            case _:
                got = dict(record)[key]
                is_met = got == wanted
        if not is_met:
            yield f"expected {key} {_shown(wanted)}, got {_shown(got)}"


def _nets(round_: Round, spots: Sequence[Spot]) -> list[Decimal] | None:
    """A bet that does not stand nets nothing. Those that the script did not list come last."""
    if not round_.is_closed:
        return None
    nets = dict.fromkeys(spots, 0) | {s: net_of(round_, s) or 0 for s in spots_in_order(round_)}
    return [Decimal(round_.currency.plain(net)) for net in nets.values()]


def _listed(context: CommandContext, round_: Round, key: str) -> list[str]:
    if key == "alerts":
        return [
            each.kind for each in open_alerts(context.tx.sql, round_.table, round_id=str(round_.id))
        ]
    return list(round_.holds) if key == "holds" else list(round_.visible_flags)


def _shown(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(str, value))}]"
    return "none" if value in (None, "") else str(value)

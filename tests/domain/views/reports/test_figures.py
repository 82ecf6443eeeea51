"""Edges and deviations are the published ones for eight decks."""

from decimal import Decimal

import pytest

from domain.application import patrons, tables
from domain.application.rounds import dealing
from domain.application.rounds.exports import export_chunks
from domain.errors import BadValue
from domain.files.round_exports import Export
from domain.model.book import Chair
from domain.model.table import Settings
from domain.views.money.theo import theo_of
from domain.views.reports import chance
from domain.views.rows import schema
from shoe_driver.ports import port_identity
from tests.benchmarks.chance_band import measure
from tests.domain.views.reports.books import (
    BANKER_WINS,
    PLAYER_WINS,
    TIE,
    buy_in,
    count,
    curve,
    report,
    slip,
    sums,
)
from tests.pit import ADMIN, AUDITOR, DEALER, RELIEF


def test_a_days_line_adds_up_its_bets_and_its_tray(make_pit, database_url):
    pit = make_pit(database_url=database_url)
    count(pit, "open", 10_000)
    buy_in(pit, 1, 2000)
    slip(pit, "fill", 3000)
    slip(pit, "credit", 500)
    pit.play(BANKER_WINS, (1, "banker", 100), (2, "player", 1000))
    pit.play(TIE, (1, "banker", 100))
    pit.play(PLAYER_WINS)
    pit.rule("void", round_id=pit.play(PLAYER_WINS, (1, "player", 700)).id)
    count(pit, "close", 10_000 - 2000 + 3000 - 500 + 905 - 25)
    (line,) = report(pit).lines
    assert line.key == {"day": "2026-03-01", "table": "T1"}
    assert sums(line.figures) == {
        **{"rounds": 3, "voids": 1, "corrections": 1, "turnover": 120_000, "win": 90_500},
        "theo": round(20_000 * 0.010579 + 100_000 * 0.012351),
        **{"commission": 500, "waived": 0, "drop": 200_000, "fills": 300_000, "credits": 50_000},
        **{"counted_win": 88_000, "variance": -2500},
    }
    assert line.figures.hold == Decimal("0.4525")
    everything = report(pit, by="day,table,dealer,kind,patron")
    assert sums(everything.total) == sums(line.figures)
    assert [(x.key["kind"], x.figures.rounds, x.figures.drop) for x in everything.lines] == [
        *(("banker", 2, None), ("player", 0, None), ("player", 1, None))
    ]
    assert curve(pit, day="2026-03-01")[-1].win == 90_500


def test_open_and_held_rounds_count_for_nothing(pit):
    pit.next_round()
    pit.bet(1, "banker", 100)
    assert report(pit).lines == []
    pit.draw("9H KS")
    pit.reconnect()
    assert pit.view.round.status == "held"
    assert (report(pit).lines, curve(pit)) == ([], [])


def test_a_tray_that_nobody_counted_has_no_variance(pit):
    pit.play(PLAYER_WINS, (1, "banker", 100))
    total = report(pit).total
    assert (total.variance, total.counted_win, total.hold, total.drop) == (None, None, None, 0)


def test_theo_goes_by_the_rules_of_each_bets_own_round(make_pit):
    pit = make_pit(rules='name = "nine"\noffer = ["tie"]\n[bets]\ntie = { win = 9 }')
    pit.play(PLAYER_WINS, (1, "tie", 100))
    settings = Settings(pit.reader, "standard")
    tables.change_table(pit.casino, ADMIN, pit.table, settings, port_identity)
    pit.play(PLAYER_WINS, (1, "tie", 200))
    assert report(pit).total.theo == round(10_000 * 0.048440 + 20_000 * 0.143596)
    with pit.casino.store.query() as sql:
        assert float(theo_of(sql, schema.bets.c.stake == 10_000)) == pytest.approx(484.40, abs=0.01)


def test_theo_is_rounded_once(pit):
    for _ in range(5):
        pit.play(TIE, (1, "banker", 5))
    assert report(pit).total.theo == 26  # five times 5.29


def test_a_break_does_not_slow_the_rounds_per_hour(pit):
    for pause in (60, 60, 3600, 60):
        pit.next_round()
        pit.wait(60 if pause == 3600 else 20)
        pit.deal(TIE)
        pit.wait(pause - 20)
    # A minute each, but for the last, whose 20 seconds no other round follows.
    assert float(report(pit).total.rounds_per_hour) == pytest.approx(4 * 3600 / 200, abs=0.5)


def test_each_dealer_has_their_own_rounds(pit):
    pit.play(PLAYER_WINS, (1, "banker", 100))
    dealing.sign_out(pit.casino, DEALER, pit.table)
    pit.deal(TIE)
    dealing.sign_in(pit.casino, RELIEF, pit.table)
    pit.next_round(RELIEF)
    pit.bet(1, "player", 30, actor=RELIEF)
    pit.deal(PLAYER_WINS)
    wins = [(line.key["dealer"], line.figures.win) for line in report(pit, by="dealer").lines]
    assert wins == [("dealer", 10_000), ("relief", -3000), (None, 0)]
    assert report(pit, dealer="RELIEF").total.win == -3000


def test_what_a_member_played_anonymously_is_theirs(pit):
    count(pit, "open", 10_000)
    member = patrons.seat(pit.casino, DEALER, pit.table, Chair("1", 1), "M-7")
    stranger = patrons.seat(pit.casino, DEALER, pit.table, Chair("2", 1))
    buy_in(pit, 2, 400)
    pit.play(PLAYER_WINS, (1, "banker", 100), (2, "banker", 50), (3, "banker", 7))
    patrons.leave(pit.casino, DEALER, pit.table, Chair("1", 1))
    patrons.identify(pit.casino, DEALER, stranger, "M-7", "")
    lines = {x.key["patron"]: x.figures for x in report(pit, by="patron").lines}
    assert (lines[member].rounds, lines[member].win, lines[member].drop) == (1, 15_000, 40_000)
    assert lines.keys() == {member, None}
    for name in (member, stranger, "M-7"):
        assert report(pit, patron=name).total == lines[member]
    exported = export_chunks(pit.casino, AUDITOR, Export("jsonl", "bets"), {"patron": member})
    assert len(list(exported)) == 2


@pytest.mark.parametrize(
    "given", [{"by": "colour"}, {"day": "today"}, {"kind": "red"}, {"to_day": "9999-12-31"}]
)
def test_a_bad_request_names_its_field(pit, given):
    with pytest.raises(BadValue) as refusal:
        report(pit, **given)
    assert [refusal.value.field] == list(given)


def test_player_and_banker_money_offset_each_other_in_the_band(pit):
    pit.play(PLAYER_WINS, (1, "banker", 1000), (2, "player", 1000))
    assert curve(pit, kind="banker")[0].margin == pytest.approx(1.96 * 92_737, abs=3)
    # Together they risk only the commission, which is taken when Banker wins.
    deviation = 5000 * (0.458597 * (1 - 0.458597)) ** 0.5
    assert curve(pit)[0].margin == pytest.approx(1.96 * deviation, abs=2)


def test_a_long_curve_is_thinned_and_still_ends_on_the_total(pit, monkeypatch):
    monkeypatch.setattr(chance, "MOST_POINTS", 4)
    for _ in range(7):
        pit.play(PLAYER_WINS, (1, "player", 100))
        pit.wait(3 * 3600)
    points = curve(pit)
    assert [(p.rounds, p.win) for p in points] == [(n, -10_000 * n) for n in (2, 4, 6, 7)]
    assert [p.outside for p in points] == [False, True, True, True]
    assert points[-1].theo == report(pit).total.theo


def test_about_one_fair_table_in_twenty_ends_outside_the_band():
    found = measure('name = "fair"', tables=500, lengths=(50,))
    assert 12 <= found[50, "above"] + found[50, "below"] <= 40  # 25, within three deviations

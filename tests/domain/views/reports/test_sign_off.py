from datetime import timedelta

import pytest

from domain.application import trays
from domain.application.reports import days
from domain.errors import Forbidden, Overtaken, WrongMoment
from domain.model.book import Spot
from tests.domain.views.reports.books import (
    BANKER_WINS,
    DAY,
    PLAYER_WINS,
    buy_in,
    count,
    next_morning,
    report,
    sign,
    slip,
    sums,
)
from tests.pit import ADMIN, AUDITOR, DEALER, MANAGER, SUPERVISOR


def adjusted(line):
    return sums(sum((adjustment.change for adjustment in line.adjustments), line.signed))


def test_a_supervisor_signs_a_day_once_it_is_over_and_only_once(pit):
    with pytest.raises(WrongMoment, match="not over"):
        sign(pit)
    next_morning(pit)
    for other in (DEALER, AUDITOR, ADMIN):
        with pytest.raises(Forbidden):
            sign(pit, other)
    sign(pit)
    with pytest.raises(WrongMoment, match="supervisor has already signed"):
        sign(pit, MANAGER)
    assert report(pit, day=str(DAY)).days[DAY].by == "supervisor"


def test_later_changes_are_dated_adjustments_beside_figures_that_never_change(
    make_pit, database_url
):
    pit = make_pit(database_url=database_url)
    count(pit, "open", 10_000)
    cash, fill = buy_in(pit, 1, 300), slip(pit, "fill", 1000)
    misread = pit.play(PLAYER_WINS, (1, "banker", 100))
    mistyped = pit.play(PLAYER_WINS, (1, "banker", 45))
    spoiled = pit.play(PLAYER_WINS, (1, "tie", 33))
    next_morning(pit)
    sign(pit)
    as_signed = sums(report(pit).lines[0].figures)
    pit.rule("correct_cards", BANKER_WINS, misread.id)
    pit.rule("correct_bets", round_id=mistyped.id, stakes={Spot("1", "banker", 1): 9000})
    pit.rule("void", round_id=spoiled.id)
    trays.void_buy_in(pit.casino, DEALER, cash, "Keyed twice", SUPERVISOR)
    trays.void_slip(pit.casino, DEALER, fill, "Wrong table", SUPERVISOR)
    count(pit, "day_end", 10_000 - 95 + 90)
    (line,) = report(pit).lines
    assert sums(line.signed) == as_signed
    assert (line.signed.win, line.figures.win, line.figures.counted_win) == (17_800, -500, -500)
    assert [a.change.win for a in line.adjustments] == [-19_500, 4500, -3300, 0, 0, 0]
    assert {a.at.date() for a in line.adjustments} == {DAY + timedelta(days=1)}
    assert adjusted(line) == sums(line.figures)


def test_a_round_that_was_held_at_signing_comes_in_as_an_adjustment(pit):
    held = pit.next_round()
    pit.bet(1, "banker", 100)
    pit.draw("9H KS")
    pit.reconnect()
    next_morning(pit)
    sign(pit)
    pit.rule("correct_cards", PLAYER_WINS, held)
    (line,) = report(pit).lines
    assert (line.signed.rounds, line.figures.rounds, line.figures.win) == (0, 1, 10_000)
    assert adjusted(line) == sums(line.figures)


def meanwhile(monkeypatch, deeds):
    """Each deed is done after the day has been added up, and before it is signed."""
    add_up = days.play_sums

    def interrupted(sql, query):
        found = add_up(sql, query)
        if deeds:
            deeds.pop()()
        return found

    monkeypatch.setattr(days, "play_sums", interrupted)


def test_a_correction_made_while_signing_is_in_the_signed_figures(pit, monkeypatch):
    played = pit.play(PLAYER_WINS, (1, "banker", 100))
    next_morning(pit)
    meanwhile(monkeypatch, [lambda: pit.rule("correct_cards", BANKER_WINS, played.id)])
    sign(pit)
    (line,) = report(pit).lines
    assert (line.signed.win, line.adjustments) == (-9500, [])


def test_a_day_that_keeps_changing_is_not_signed_but_todays_play_is_no_hindrance(pit, monkeypatch):
    played = [pit.play(PLAYER_WINS, (1, "banker", 100)).id for _ in range(3)]
    next_morning(pit)
    deeds = [lambda: pit.rule("void", round_id=played.pop())] * 3
    meanwhile(monkeypatch, deeds)
    with pytest.raises(Overtaken):
        sign(pit)
    deeds += [lambda: pit.play(PLAYER_WINS, (1, "banker", 100))] * 3
    sign(pit)
    assert report(pit).lines[0].signed.voids == 3


def test_a_round_of_the_next_day_does_not_move_a_signed_days_pace(pit):
    pit.wait(9 * 3600 - 60)  # a minute before the day ends
    pit.play(BANKER_WINS, (1, "player", 100))
    pit.wait(120)
    sign(pit)
    pit.play(PLAYER_WINS, (1, "player", 100))
    (line,) = report(pit, day=str(DAY)).lines
    assert line.figures.rounds_per_hour == line.signed.rounds_per_hour > 1000

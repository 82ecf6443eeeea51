"""Findings from a real store: how they come, grow, change hands and go."""

import sqlite3
from contextlib import closing
from datetime import date

import pytest

from domain.application import alerts, patrons
from domain.application.installation.settings_file import read_settings, write_settings
from domain.application.protection import analyst, cases, queries
from domain.application.rounds import dealing
from domain.model.book import Spot
from domain.model.round import Round
from domain.model.round_events import LateBetRefused
from domain.protection.facts import facts_of
from domain.views.directory import get_by_id
from tests.pit import ADMIN, DEALER, MANAGER, SUPERVISOR, Pit
from tests.watch import EYE, Watch


def test_a_finding_raises_one_alert_and_then_grows(watch):
    watch.seat(1, "88001", "Ada Wong")
    played = watch.know_the_first_card(8)
    assert watch.findings() == watch.alerts() == []
    played += watch.know_the_first_card(4)
    (finding,), (alert,) = watch.findings("first_card"), watch.alerts()
    assert (finding.members, finding.rounds, finding.cost) == (["88001"], played, 120_000)
    assert 0 < finding.chance <= 1e-4
    assert (alert.table, alert.finding) == ("T1", finding.id)
    assert "Ada" not in alert.text  # the log outlives an erasure
    alerts.close(watch.pit.casino, SUPERVISOR, alert.id, "Told surveillance")
    played += watch.know_the_first_card(2)
    (grown,) = watch.findings("first_card")
    assert (grown.id, grown.rounds, watch.alerts()) == (finding.id, played, [])
    assert grown.chance < finding.chance


def test_shoes_in_use_earn_a_rest_and_are_all_analysed_in_brief_passes(watch, monkeypatch):
    monkeypatch.setattr(analyst, "_REST_PER_SECOND_OF_WORK", 1e9)
    casino, passes = watch.pit.casino, []
    other = Pit.in_casino(casino, "T2")
    other.play("9H KS QD 5C", (1, "player", 100))
    other.receiver.close()
    watch.seat(1, "88001")
    watch.know_the_first_card()
    watch.analyst.catch_up(lambda _position: passes.append(watch.analyst.take_rest()))
    assert (passes, watch.analyst.take_rest()) == ([1], 1)
    assert len(watch.findings("first_card")) == 1

    dealing.new_shoe(casino, DEALER, "T1", "B2")
    watch.analyst.catch_up()
    assert watch.analyst.take_rest() == 0, "A shoe that is over is analysed only once."


def test_play_as_a_stranger_joins_the_members_and_parts_from_it_again(watch):
    casino = watch.pit.casino
    watch.seat(1, "88001")
    played = watch.know_the_first_card(6)
    watch.leave(1)
    stranger = watch.seat(1)
    played += watch.know_the_first_card(6)
    assert watch.findings() == []
    patrons.identify(casino, DEALER, stranger, "88001", "")
    assert [(each.members, each.rounds) for each in watch.findings()] == [(["88001"], played)]
    patrons.separate(casino, SUPERVISOR, stranger)
    assert watch.findings() == []


def test_a_stranger_who_is_named_keeps_their_one_alert(watch):
    watch.seat(2, "88001")
    stranger = watch.seat(1)
    watch.know_the_first_card()
    (before,) = watch.alerts()
    patrons.identify(watch.pit.casino, DEALER, stranger, "88001", "")
    (finding,), (after,) = watch.findings(), watch.alerts()
    assert (after.id, after.finding, finding.members) == (before.id, finding.id, ["88001"])


def test_bets_at_a_seat_where_nobody_was_seated_are_followed_too(watch):
    watch.know_the_first_card()
    (listed,) = watch.findings() and queries.findings(watch.pit.casino, EYE).findings
    assert listed.finding.members == []
    assert "first card went on to favour in 12 of 12 rounds" in listed.told.seen


def test_corrections_withdraw_a_finding(watch):
    played = watch.know_the_first_card(11)
    assert watch.findings("first_card")
    for round_id in played[:3]:
        watch.pit.rule("void", round_id=round_id)
    assert watch.findings("first_card") == []


def test_a_round_counts_only_once_it_has_closed(watch):
    played, pit = watch.know_the_first_card(), watch.pit
    last = pit.next_round()
    pit.bet(1, "player", 100)
    pit.draw("9S 2H KS 3H")
    assert watch.findings()[0].rounds == played
    pit.announce("9S 2H KS 3H")
    assert watch.findings()[0].rounds == [*played, last]


def test_pulling_the_cable_hides_nothing(watch):
    watch.know_the_first_card(2)
    watch.pit.reconnect()
    watch.know_the_first_card(10)
    assert len(watch.findings("first_card")) == 1


def test_a_shoe_is_judged_for_counting_once_its_dealer_has_left(watch):
    def shoes_judged():
        watch.analyst.catch_up()
        with closing(sqlite3.connect(watch.pit.folder / "protection.db")) as analysis:
            return analysis.execute(
                "SELECT 1 FROM trails WHERE thread LIKE '%counting%'"
            ).fetchall()

    watch.play(2, (1, "tie", 10))
    assert not shoes_judged()
    dealing.sign_out(watch.pit.casino, DEALER, "T1")
    assert shoes_judged()


def test_taking_away_side_bets_that_lost_is_no_favour(watch):
    for round_id in watch.play(8, (1, "tie", 5)):
        watch.pit.rule("correct_bets", round_id=round_id, stakes={Spot("1", "tie"): 0})
    assert watch.findings() == []


def test_other_staff_who_favour_the_same_patron_later_raise_an_alert_of_their_own(watch):
    watch.seat(3, "88003")
    for approver in (SUPERVISOR, MANAGER):
        watch.pit.wait(60)
        for _ in range(4):
            watch.correct(500, 10_000, approver=approver)
        (alert,) = [each for each in watch.alerts() if "rulings" in each.text]
        alerts.close(watch.pit.casino, EYE, alert.id, "Looked into")
    (watch.pit.folder / "protection.db").unlink()
    assert [each for each in watch.alerts() if "rulings" in each.text] == []


def test_rulings_that_keep_favouring_one_patron_name_the_staff_behind_them(watch):
    watch.seat(3, "88003")
    played = [watch.correct(500, 10_000) for _ in range(3)]
    assert watch.findings("rulings") == []
    played.append(watch.correct(500, 10_000))
    (finding,) = watch.findings("rulings")
    assert (finding.members, finding.staff) == (["88003"], ["dealer", "supervisor"])
    assert (finding.rounds, finding.cost, finding.chance) == (played, 4 * 950_000, None)


def test_one_dealer_is_found_under_changing_supervisors(watch):
    for approver in (SUPERVISOR, MANAGER) * 2:
        watch.correct(500, 10_000, approver=approver)
    assert [finding.staff for finding in watch.findings("rulings")] == [["dealer"]]


def test_mistakes_that_fall_both_ways_are_no_finding(watch):
    for before, after in [(100, 1000), (100, 1000), (1000, 100)] * 4:
        watch.correct(before, after)
    assert watch.findings("rulings") == []


def test_voiding_a_patrons_losers_favours_them(watch):
    for round_id in watch.play(6, (1, "banker", 100)):
        watch.pit.rule("void", round_id=round_id)
    assert [finding.cost for finding in watch.findings("rulings")] == [60_000]


@pytest.mark.parametrize(("kinds", "found"), [(["player"], True), (["player", "banker"], False)])
def test_late_bets_are_a_finding_only_if_they_keep_winning(watch, kinds, found):
    played = [watch.bet_late(kind) for kind in kinds * 10]
    assert [each.rounds for each in watch.findings("late_bets")] == [played] * found


def test_a_late_bet_is_read_from_the_first_releases_english(watch):
    (round_id,) = watch.play(1, (2, "banker", 50))
    with watch.pit.casino.store.read() as cache:
        round_ = get_by_id(cache, Round, round_id)
    requests = ["1,000.00 on Player at seat 3, slot 2", "make Banker at seat 2 0.00", "undo"]
    fields = round_.id, 99, round_.created_on, "dealer", "key"
    facts = facts_of(round_, [LateBetRefused(*fields, request) for request in requests])
    assert [(bet.kind, bet.stake) for bet in facts.late_bets] == [
        ("player", 100_000),
        ("banker", -5000),
    ]


def test_one_patron_on_both_sides_is_offsetting(watch):
    watch.seat(1, "88001")
    watch.seat(2, "88001")
    watch.play(20, (1, "player", 5000), (2, "banker", 5000))
    assert [(f.kind, f.members, f.staked) for f in watch.findings()] == [
        ("offsetting", ["88001"], 20_000_000)
    ]


def test_old_history_raises_no_alert_until_its_patron_is_back(watch):
    watch.seat(1, "88001")
    watch.know_the_first_card()
    watch.leave(1)
    watch.pit.wait(24 * 3600)
    assert (len(watch.findings()), watch.alerts()) == (1, [])
    watch.seat(5, "88001")
    assert len(watch.alerts()) == 1


def test_the_analysis_needs_no_write_lock(watch):
    watch.know_the_first_card()
    watch.alerts()
    played = watch.know_the_first_card(1)
    with closing(sqlite3.connect(watch.pit.folder / "sabot.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        assert watch.findings()[0].rounds[-1:] == played


@pytest.mark.parametrize("loss", ["rebuilt", "deleted", "spoiled", "spoiled inside"])
def test_an_analysis_made_again_has_the_same_findings_and_no_new_alerts(make_pit, sabot, loss):
    watch = Watch(pit := make_pit(rules="burn = 0"))
    for _shoe in range(3):
        for _turn in range(2):
            watch.know_the_first_card(2)
            watch.correct(100, 5000)
            watch.analyst.catch_up()
        dealing.new_shoe(pit.casino, DEALER, pit.table, "B1")
    findings, raised = watch.findings(), watch.alerts()
    assert {finding.kind for finding in findings} == {"first_card", "rulings"}
    if loss == "rebuilt":
        sabot("rebuild", "--data", pit.folder)
    elif loss == "deleted":
        (pit.folder / "protection.db").unlink()
    elif loss == "spoiled inside":
        with closing(sqlite3.connect(pit.folder / "protection.db")) as analysis:
            (page,) = analysis.execute(
                "SELECT rootpage FROM sqlite_master WHERE name = 'found'"
            ).fetchone()
        with (pit.folder / "protection.db").open("r+b") as file:
            file.seek(4096 * (page - 1))
            file.write(b"\xff" * 4096)
    else:
        (pit.folder / "protection.db").write_bytes(b"not a database" * 500)
    stale = queries.findings(pit.casino, EYE)
    assert (stale.findings, bool(stale.behind_since)) == ([], True)
    assert (watch.findings(), watch.alerts()) == (findings, raised)


def test_changed_thresholds_apply_to_the_whole_history(watch):
    for _ in range(5):
        watch.bet_late("player")
    assert watch.findings() == []
    write_settings(watch.pit.folder, read_settings(watch.pit.folder) | {"late_winners": 5})
    assert [finding.kind for finding in watch.findings()] == ["late_bets"]


def test_a_patrons_true_expectation_follows_the_cards_seen(make_pit):
    watch = Watch(make_pit(rules="ez"))
    patron = watch.seat(1, "88001")
    watch.play(1, (1, "dragon_seven", 100))
    watch.analyst.catch_up()
    assert queries.true_theo(watch.pit.casino, EYE, patron) == 761  # a full shoe's 7.611%
    assert queries.true_theo(watch.pit.casino, ADMIN, patron) is None


def test_alerts_are_kept_from_the_uncleared_on_both_engines(make_pit, database_url):
    watch = Watch(make_pit(database_url=database_url))
    for _ in range(4):
        watch.correct(500, 10_000)
    assert [len(watch.alerts(reader)) for reader in (EYE, MANAGER)] == [1, 0]
    assert len(watch.findings("rulings")) == 1


def test_an_earlier_day_is_not_hidden_by_the_limit_on_a_list(watch, monkeypatch):
    casino, first_day = watch.pit.casino, date(2026, 3, 1)
    watch.seat(1, "88001")
    watch.know_the_first_card()
    early_case = cases.open_case(casino, EYE, watch.findings("first_card")[0].id)
    watch.pit.wait(24 * 3600)
    watch.seat(3, "88003")
    for _ in range(4):
        watch.correct(500, 10_000)
    cases.open_case(casino, EYE, watch.findings("rulings")[0].id)
    monkeypatch.setattr(queries, "MOST_LISTED", 1)
    (listed,) = queries.findings(casino, EYE, most=1, to_day=first_day).findings
    assert listed.finding.members == ["88001"]
    assert [case.id for case in queries.cases(casino, EYE, to_day=first_day)] == [early_case]

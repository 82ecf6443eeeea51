"""A correction is in the day's figures whether or not its chips have moved."""

from domain.application.rounds import rulings
from tests.desk import BANKER_WINS
from tests.pit import DEALER, SUPERVISOR


def test_a_debt_is_not_said_to_be_missing_from_the_figures(pit, site):
    settled = pit.play(BANKER_WINS, (1, "banker", 100))
    void = pit.ruling("void")
    rulings.submit(pit.casino, DEALER, settled.id, void, settled.revision, SUPERVISOR)
    pit.wait(24 * 3600)
    report = site(SUPERVISOR).read("/reports?day=2026-03-01")
    assert "Left unfinished: T1: Round 1 of shoe 1 is not settled up" in report
    assert "Win 0.00" in report

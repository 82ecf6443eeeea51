"""Short ways to keep a pit's books and to read its reports."""

from datetime import date

from domain.application import trays
from domain.application.reports import days
from domain.model.book import Chair
from domain.model.tray import Flow, Purpose
from domain.views.reports.chance import curve_of
from domain.views.reports.figures import SUMS
from tests.pit import AUDITOR, DEALER, SUPERVISOR

DAY = date(2026, 3, 1)
PLAYER_WINS, BANKER_WINS, TIE = "9H KS QD 5C", "KS 9H 5C QD", "9H 9S KD KC"


def report(pit, **given):
    return days.report(pit.casino, AUDITOR, given)


def curve(pit, **given):
    with days.reporting(pit.casino, AUDITOR, given) as (sql, query):
        return curve_of(sql, query)


def sums(figures):
    return {name: getattr(figures, name) or 0 for name in SUMS}


def count(pit, purpose, dollars):
    chips, period = {100: dollars}, pit.view.tray.period
    trays.count(pit.casino, DEALER, pit.table, Purpose(purpose), chips, period, SUPERVISOR)


def buy_in(pit, seat, dollars):
    key = f"{seat} {dollars}"
    return trays.buy_in(pit.casino, DEALER, pit.table, Chair(str(seat), 1), dollars * 100, key)


def slip(pit, flow, dollars):
    chips, key = {100: dollars}, f"{flow} {dollars}"
    number = trays.request_slip(pit.casino, DEALER, pit.table, Flow(flow), chips, key)
    trays.confirm_slip(pit.casino, SUPERVISOR, number)
    return number


def next_morning(pit):
    pit.wait(10 * 3600)


def sign(pit, actor=SUPERVISOR):
    days.sign_off(pit.casino, actor, DAY)

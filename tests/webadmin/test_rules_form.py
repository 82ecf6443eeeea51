"""An admin sets a profile in a form. The edges are the published ones, for eight decks."""

import re
from dataclasses import fields

import pytest

from domain.application import tables
from domain.game.rules import Preset, Rules
from domain.game.rules_file import parse_rules
from tests.pit import ADMIN, SUPERVISOR
from tests.webadmin.filling import Form, has_tick
from tests.webadmin.visitor import text_of

PAGE = "/admin/rules/salon"
EVERY_SETTING = """
name = "salon"
decks = 6
seats = ["A", "B, C"]
chips = [0.5, 1, 5, 10, 25, 50, 100, 500, 1000, 5000, 10000, 100000]
payout_unit = 0.50
rounding = "down"
commission_percent = 4.5
commission_taken = "marked"
burn = 0
cut_card = "stop"
extra_card = "burn"
reveal = "when_turned"
max_gap = 50000
large_payout = 70000
variance_threshold = 0
offer = ["player", "banker", "lucky_six"]
bets.lucky_six = { three_cards = 23, min = 2.5, cap = 4000 }
presets."貴賓" = { min = 500, side_cap = 2000 }
side_bets.ox.cap = 2000
side_bets.ox.lines = [{ pays = 40, winner = "player", player_total = 6, player_cards = 3 }]
"""


@pytest.fixture
def admin(pit, site):
    visitor = site(ADMIN)
    assert has_tick(Form(visitor.get("/admin/rules"), "/rules").send(visitor, name="salon"))
    return visitor


def form_of(admin):
    return Form(admin.get(PAGE), "/form")


def saved(admin):
    return parse_rules(admin.get(f"{PAGE}/toml").text)


def test_every_setting_survives_a_save(pit, admin):
    rules, usual = parse_rules(EVERY_SETTING), saved(admin)
    same = [f.name for f in fields(Rules) if getattr(rules, f.name) == getattr(usual, f.name)]
    assert same == ["name"]
    tables.save_profile(pit.casino, ADMIN, "salon", EVERY_SETTING)
    assert not has_tick(form_of(admin).send(admin))
    assert has_tick(form_of(admin).send(admin, decks="8"))
    assert saved(admin) == parse_rules(EVERY_SETTING.replace("decks = 6", "decks = 8"))


def test_bets_chips_and_presets_are_added_and_removed(admin):
    typed = {"offer.tie": None, "offer.panda_eight": "yes", "chips.0": "", "chips.9": "$2,500"}
    preset = {"presets.1.name": " Busy  night", "presets.1.min": "１００"}
    form = form_of(admin)
    pages = [form.send(admin, **typed, **preset) for _ in range(2)]
    assert [(page.status_code, has_tick(page)) for page in pages] == [(200, True), (200, False)]
    rules = saved(admin)
    assert ("tie" in rules.bets, "panda_eight" in rules.bets) == (False, True)
    assert rules.chips == (25, 100, 500, 1000, 2500)
    assert rules.presets == {"Busy night": Preset(min=100)}
    form_of(admin).send(admin, **{"presets.0.name": ""})
    assert saved(admin).presets == {}


def test_edges_are_shown_before_saving_and_bad_odds_are_warned_of(admin, site):
    assert "House edge 14.3596%" in admin.read(PAGE)
    tried = form_of(admin).send(admin, preview="yes", **{"bets.tie.win": "9"})
    assert "House edge 4.8440%" in text_of(tried)
    assert saved(admin).bets["tie"].odds == {"win": 8}
    generous = Form(tried, "/form").send(admin, **{"bets.tie.win": "10"})
    assert not has_tick(generous)
    assert "next round. The odds of Tie favour the patron." in text_of(generous)
    assert "−4.6716%" in site(SUPERVISOR).read(PAGE)
    reply = admin.get("/api/v1/profiles/salon").json
    assert (round(reply["house_edges"]["tie"], 6), len(reply["warnings"])) == (-0.046716, 1)


def test_a_mistake_is_named_and_marked_and_what_was_typed_is_kept(admin):
    form = form_of(admin)
    for field, text, cause, more in [
        ("bets.tie.min", "", "cannot be blank", {}),
        ("bets.tie.min", "2,000", "min 2000 is above max 1000", {}),
        ("bets.tie.cap", "10", "above cap 10", {}),
        ("bets.tie.win", "8:1", "must be a positive number", {}),
        ("chips.5", "12,50", "is not an amount", {}),
        ("decks", "11", "from 1 to 10", {}),
        ("presets.0.name", "", "no name", {"presets.0.min": "25"}),
        ("presets.0.name", "High", "above max 10000", {"presets.0.min": "20000"}),
        ("presets.1.name", "high", "two presets", {"presets.0.name": "High"}),
        ("side_bets", "decks = 2", "not a side bet", {}),
        ("side_bets", "[side_bets.ox]", "lacks lines", {}),
    ]:
        page = form.send(admin, **{field: text}, **more)
        assert (page.status_code, cause in text_of(page)) == (400, True), cause
        assert re.findall('name="([^"]*)"[^>]*aria-invalid', page.text) == [field]
        assert Form(page, "/form").fields[field] == text


def test_a_stale_form_is_refused_and_comes_back_with_both_changes(admin):
    stale = form_of(admin)
    form_of(admin).send(admin, **{"bets.tie.max": "700", "offer.lucky_six": None})
    refused = stale.send(admin, max_gap="9000")
    assert (refused.status_code, saved(admin).max_gap) == (409, None)
    assert has_tick(Form(refused, "/form").send(admin))
    rules = saved(admin)
    assert (rules.max_gap, rules.bets["tie"].maximum) == (9000, 700)
    assert "lucky_six" not in rules.bets

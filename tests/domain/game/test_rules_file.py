import re
from dataclasses import fields
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.errors import BadValue
from domain.game.bets import KINDS
from domain.game.money import Currency
from domain.game.odds import exact_odds
from domain.game.rules import Offer, Rules
from domain.game.rules_file import BUILT_IN, load_rules, parse_rules, rules_text

MANUAL = (Path(__file__).parents[3] / "docs" / "rules.md").read_text(encoding="utf-8")
EXAMPLE = re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[0]


def load(folder, content, name="house.toml"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_rules(str(path))


@pytest.mark.parametrize(
    ("profile", "own_bets"),
    [
        ("standard", {"banker", "banker_no_commission", "lucky_six"}),
        ("no-commission", {"banker_no_commission", "lucky_six"}),
        ("ez", {"banker_ez", "dragon_seven", "panda_eight"}),
    ],
)
def test_each_profile_offers_its_own_bets(profile, own_bets):
    rules = load_rules(profile)
    assert rules.name == profile
    assert set(rules.bets) == {"player", "tie", "player_pair", "banker_pair"} | own_bets


def test_the_defaults_are_the_usual_procedure():
    rules = load_rules("standard")
    assert (rules.decks, "".join(rules.seats)) == (8, "1235678")
    assert (rules.payout_unit, rules.rounding, rules.max_gap) == (None, "up", None)
    assert (rules.commission_percent, rules.commission_taken) == (5, "at_once")
    assert (rules.burn, rules.cut_card, rules.extra_card) == ("turned_card", "one_more", "carry")
    assert not rules.conceals


def test_the_manual_s_example_means_what_it_says(tmp_path):
    rules = load(tmp_path, EXAMPLE)
    assert (rules.name, rules.decks, "".join(rules.seats)) == ("High limit", 6, "12356")
    assert (rules.chips, rules.max_gap) == ((25, 100, 500, 1000, 5000), 50_000)
    assert (rules.payout_unit, rules.rounding) == (Decimal("0.25"), "down")
    assert (rules.commission_percent, rules.commission_taken) == (4, "marked")
    assert (rules.burn, rules.cut_card, rules.extra_card) == (3, "stop", "burn")
    assert rules.conceals
    assert list(rules.bets) == ["player", "banker", "tie", "lucky_six"]
    assert rules.bets["tie"] == Offer({"win": 9}, 25, 5000, 15000)
    assert rules.bets["lucky_six"].odds == {"two_cards": 12, "three_cards": 23}


def test_the_manual_describes_every_setting():
    assert [field.name for field in fields(Rules) if f"| `{field.name}` |" not in MANUAL] == []


def test_the_manual_gives_each_bet_s_true_odds_limits_and_edge():
    rules = load_rules("all")
    for kind, bet in exact_odds(rules, 8).bets.items():
        [row] = re.findall(rf"^\| `{kind}` \|.*", MANUAL, re.MULTILINE)
        offer = rules.bets[kind]
        assert all(f"`{line}` {odds}" in row for line, odds in offer.odds.items()), row
        assert row.endswith(f"{offer.minimum}–{offer.maximum:,} | {float(bet.house_edge):.4%} |")


def test_naming_a_bet_s_terms_offers_it():
    rules = parse_rules('extends = "ez"\nbets.big.max = 50')
    assert set(rules.bets) == {*load_rules("ez").bets, "big"}


@pytest.mark.parametrize("file_name", ["salon", "salon " * 10 + "privé"])
def test_rules_without_a_name_take_the_file_s(tmp_path, file_name):
    assert load(tmp_path, "decks = 6", f"{file_name}.toml").name == file_name[:40]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_means_the_same(tmp_path, encoding):
    saved = EXAMPLE.replace("\n", "\r\n").encode(encoding)
    assert load(tmp_path, saved) == parse_rules(EXAMPLE)


def test_capitals_in_a_choice_and_pasted_spaces_in_a_name_mean_the_same():
    typed = parse_rules('name = "High\xa0limit "\nextends = "ＥＺ"\nburn = "None "')
    assert typed == parse_rules('name = "High limit"\nextends = "ez"\nburn = 0')


def test_a_quoted_number_means_the_same():
    typed = parse_rules('decks = "6"\nburn = "3"\nchips = ["0.50"]\nbets.tie.win = "9"')
    assert typed == parse_rules("decks = 6\nburn = 3\nchips = [0.50]\nbets.tie.win = 9")


def test_no_break_spaces_mean_the_same():
    assert parse_rules(EXAMPLE.replace(" ", "\xa0")) == parse_rules(EXAMPLE)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "it is empty"),
        ("decks = 8\nrounding = up", "not valid TOML.*line 2"),
        ('name = "Privé"'.encode("cp1252"), "not UTF-8"),
        pytest.param("# long\n" * 6000, "larger than", id="too large"),
        ("deks = 6", "'deks' is not a setting"),
        ('extends = "macau"', "extends must be one of standard"),
        ("decks = 11", "decks must be a whole number from 1 to 10"),
        ("decks = true", "decks must be a whole number"),
        ("decks = 6.5", "decks must be a whole number.*not 6.5"),
        ('decks = "six"', "decks must be a whole number.*not 'six'"),
        ('bets.tie.max = "1,000"', "bets.tie.max must be a positive number.*not '1,000'"),
        ("chips = [5, 0]", "chips must be above 0"),
        ("payout_unit = 0.0000001", "payout_unit must be a positive number"),
        ('seats = ["1", "Front"]', "seats must be 1 to 4 printable characters, not 'Front'"),
        ('rounding = "nearest"', "rounding must be one of up, down"),
        ("commission_percent = 101", "commission_percent must be .* at most 100"),
        ("payout_unit = 0", "payout_unit must be above 0"),
        ("burn = -1", "burn must be turned_card, none or a number up to 20, not -1"),
        ('burn = "three"', "burn must be turned_card, none or a number"),
        ("seats = [1, 1]", "a seat twice"),
        ("chips = []", "chips must be a list"),
        ('offer = ["player", "bank"]', "'bank' is not a kind of bet"),
        ("bets.tiger.win = 12", "'tiger' is not a kind of bet"),
        ("bets.tie = 9", "bets.tie must be a table"),
        ("bets.tie.pays = 9", "'pays' is not a setting of bets.tie"),
        ("bets.tie.win = nan", "bets.tie.win must be a positive number"),
        ("bets.tie.win = -8", "bets.tie.win must be a positive number"),
        ("bets.tie = { min = 50, max = 10 }", "min 50 is above max 10"),
        ('offer = ["player"]\nbets.tie.win = 9', "bets.tie has terms, but is not in offer"),
    ],
)
def test_a_broken_file_is_refused_with_its_name_and_the_cause(tmp_path, content, cause):
    with pytest.raises(BadValue, match=rf"house\.toml: .*{cause}"):
        load(tmp_path, content)


def test_an_unknown_profile_lists_the_known_ones():
    with pytest.raises(BadValue, match="standard, no-commission, ez, all"):
        load_rules("standart")


def test_an_amount_that_the_currency_lacks_is_refused():
    rules = parse_rules("payout_unit = 0.5")
    rules.check_currency(Currency("USD", 2))
    with pytest.raises(BadValue, match="JPY has no decimal places"):
        rules.check_currency(Currency("JPY", 0))


@pytest.mark.parametrize("rules", [*map(load_rules, BUILT_IN), parse_rules(EXAMPLE)])
def test_the_text_that_a_round_keeps_gives_back_its_rules(rules):
    assert parse_rules(rules_text(rules)) == rules


@given(
    name=st.text('a"\\ #=,[]莊', min_size=1, max_size=40).filter(str.strip),
    amount=st.decimals("0.001", "10000", places=3),
    kind=st.sampled_from(list(KINDS)),
    burn=st.sampled_from(["0", "20", '"none"']),
)
def test_any_name_and_amount_survive_the_kept_text(name, amount, kind, burn):
    line = next(iter(KINDS[kind].lines))
    rules = parse_rules(
        f"name = '{name}'\nchips = [{amount}]\npayout_unit = {amount}\nburn = {burn}\n"
        f"bets.{kind}.{line} = {amount}"
    )
    assert parse_rules(rules_text(rules)) == rules

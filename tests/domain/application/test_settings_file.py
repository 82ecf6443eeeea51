from contextlib import closing

import pytest

from domain.application.installation import create_installation, open_installation
from domain.application.installation.settings_file import read_settings
from domain.errors import BadValue
from domain.game.money import Currency


@pytest.fixture
def path(tmp_path):
    return create_installation(tmp_path, "MOP", "Asia/Macau").folder / "sabot.toml"


def without(text, name):
    return "".join(line for line in text.splitlines(True) if not line.startswith(name))


def test_a_file_cut_at_any_byte_is_refused(path):
    whole = path.read_bytes().rstrip()
    for end in range(len(whole)):
        path.write_bytes(whole[:end])
        with pytest.raises(BadValue, match=r"lacks|not valid TOML"):
            read_settings(path.parent)


@pytest.mark.parametrize("name", ["currency", "timezone"])
def test_the_currency_and_the_time_zone_have_no_default(path, name):
    path.write_text(without(path.read_text(), name))
    with pytest.raises(BadValue, match=rf"lacks {name}\."):
        open_installation(path.parent)


def test_another_setting_may_be_left_out(path):
    path.write_text(without(path.read_text(), "idle_minutes").rstrip())
    assert open_installation(path.parent).idle_limit.total_seconds() == 30 * 60


@pytest.mark.parametrize("currency", [Currency("IDR", 0), Currency("DEM", 2)])
def test_an_installation_keeps_the_currency_that_it_was_made_with(path, currency):
    with closing(open_installation(path.parent).database.connect()) as sql:
        facts = [(currency.code, "currency"), (str(currency.digits), "currency_digits")]
        sql.execute_many("UPDATE facts SET value = ? WHERE name = ?", facts)
    path.write_text(path.read_text().replace("MOP", currency.code))
    assert open_installation(path.parent).currency == currency

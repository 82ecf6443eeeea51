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


@pytest.mark.parametrize(
    ("clean", "typed"),
    [("= 30", '= "30"'), (" = ", "\xa0=\xa0"), ('"MOP"', '"mop"'), ('Macau"', 'Macau\xa0"')],
    ids=["a quoted number", "no-break spaces", "a lower-case currency", "a pasted time zone"],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_people_type_and_save_it_means_the_same(path, clean, typed, encoding):
    before, text = read_settings(path.parent), path.read_text()
    assert clean in text
    path.write_text(text.replace(clean, typed), encoding, newline="\r\n")
    assert read_settings(path.parent) == before


def test_a_no_break_space_in_a_folders_name_is_kept(path):
    path.write_text(path.read_text().replace('"checkpoints"', '"off\xa0site"'), "utf-8")
    assert read_settings(path.parent)["checkpoint_folder"] == "off\xa0site"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("idle = 5", "'idle' is not a setting. There are currency, day_starts"),
        ("idle_minutes = 0", "idle_minutes must be from 1 to 1440"),
        ("idle_minutes = 1.5", "idle_minutes has the wrong type. Write it like idle_minutes = 30"),
        ("idle_minutes = true", "idle_minutes has the wrong type"),
        ('large_payout = "25.000"', "wrong type. Write it like large_payout = 25000"),
        ("large_payout = -1", "large_payout cannot be negative"),
        ('day_starts = "6 am"', 'day_starts must be a time of day such as "06:00"'),
        ("database = 5", "database has the wrong type"),
    ],
)
def test_a_wrong_setting_is_refused_with_its_cause(path, line, cause):
    path.write_text(f"{without(path.read_text(), line.split()[0])}{line}")
    with pytest.raises(BadValue, match=rf"sabot\.toml: .*{cause}"):
        read_settings(path.parent)


@pytest.mark.parametrize("currency", [Currency("IDR", 0), Currency("DEM", 2)])
def test_an_installation_keeps_the_currency_that_it_was_made_with(path, currency):
    with closing(open_installation(path.parent).database.connect()) as sql:
        facts = [(currency.code, "currency"), (str(currency.digits), "currency_digits")]
        sql.execute_many("UPDATE facts SET value = ? WHERE name = ?", facts)
    path.write_text(path.read_text().replace("MOP", currency.code))
    assert open_installation(path.parent).currency == currency

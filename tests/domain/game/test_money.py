import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.errors import BadValue
from domain.game.money import MAX_MINOR_UNITS, Currency

USD, JPY, KWD = Currency("USD", 2), Currency("JPY", 0), Currency("KWD", 3)


def test_a_currency_knows_its_decimal_places():
    assert [Currency.named(code) for code in ("usd", "JPY", "KWD")] == [USD, JPY, KWD]


def test_decimal_places_are_the_standards_and_not_those_usual_in_shops():
    places = {code: Currency.named(code).digits for code in ("HUF", "IDR", "COP", "IQD", "KRW")}
    assert places == {"HUF": 2, "IDR": 2, "COP": 2, "IQD": 3, "KRW": 0}


@pytest.mark.parametrize("code", ["dollars", "XXX", "XAU", "XTS", "DEM", "CLF"])
def test_what_is_not_money_today_is_refused(code):
    with pytest.raises(BadValue, match=f"'{code}' is not a currency"):
        Currency.named(code)


@pytest.mark.parametrize(
    ("code", "typed"),
    [
        *[("MOP", typed) for typed in ("MOP$100", "mop$ 100", "$100", "100 MOP", "100元")],
        *[("USD", typed) for typed in ("US$100", "USD $100", "$100 usd")],
        ("SGD", "S$100"),
        ("MYR", "RM100"),
        ("ZAR", "R 100"),
        ("PLN", "100 zł"),
        ("DKK", "kr.100"),
        ("KRW", "100원"),
        ("XOF", "100 F CFA"),
        ("DEM", "DEM 100"),
    ],
)
def test_a_currencys_own_signs_are_accepted(code, typed):
    assert Currency(code, 2).parse(typed) == 10_000


@pytest.mark.parametrize(
    ("code", "typed"),
    [("MOP", "HK$100"), ("HKD", "US$100"), ("MYR", "$100"), ("PGK", "5K"), ("PKR", "Rs.50")],
)
def test_a_foreign_or_doubtful_sign_is_refused(code, typed):
    with pytest.raises(BadValue, match="not an amount"):
        Currency(code, 2).parse(typed)


@pytest.mark.parametrize(
    ("currency", "typed", "minor"),
    [
        (USD, "17.08", 1708),
        (USD, " 25 ", 2500),
        (USD, "25.5", 2550),
        (USD, ".5", 50),
        (USD, "1,000", 100_000),
        (USD, "1,234,567.89", 123_456_789),
        (USD, "$25", 2500),
        (USD, "25 USD", 2500),
        (USD, "２５．５", 2550),
        (Currency("HKD", 2), "HK$300", 30_000),
        (Currency("HKD", 2), "$300", 30_000),
        (JPY, "¥1,000", 1000),
        (JPY, "￥１，０００", 1000),
        (KWD, "1.005", 1005),
        (KWD, "1,000.5", 1_000_500),
    ],
)
def test_amounts_are_read_as_people_type_them(currency, typed, minor):
    assert currency.parse(typed) == minor


@pytest.mark.parametrize(
    ("currency", "typed", "cause"),
    [
        *[
            (USD, typed, "not an amount")
            for typed in ("", "$", ".", "NaN", "inf", "1e3", "12,50", "0,500", "1_0", "€5", "5²")
        ],
        (USD, "-5", "negative"),
        (USD, "1.005", "USD has 2 decimal places"),
        (USD, "1.000", "too precise"),
        (USD, "100000000000.01", "too large"),
        (USD, "9" * 30, "too large"),
        (USD, "9" * 5000, "too long"),
        (JPY, "10.5", "JPY has no decimal places"),
        (KWD, "1.0005", "KWD has 3 decimal places"),
        (KWD, "1,500", "ambiguous"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_doubtful_amount_is_refused_with_its_cause(currency, typed, cause):
    with pytest.raises(BadValue, match=cause):
        currency.parse(typed)


@pytest.mark.parametrize(
    ("currency", "minor", "written"),
    [
        (USD, 125_000, ("1250.00", "1,250.00", "1,250")),
        (USD, -1250, ("-12.50", "-12.50", "-12.50")),
        (USD, 0, ("0.00", "0.00", "0")),
        (JPY, 1000, ("1000", "1,000", "1,000")),
        (KWD, 5, ("0.005", "0.005", "0.005")),
    ],
)
def test_amounts_are_written_for_programs_people_and_a_glance(currency, minor, written):
    assert (currency.plain(minor), currency.shown(minor), currency.brief(minor)) == written


@given(st.sampled_from([USD, JPY, KWD]), st.integers(0, MAX_MINOR_UNITS))
def test_a_written_amount_reads_back_the_same(currency, minor):
    assert currency.parse(currency.plain(minor)) == currency.parse(currency.shown(minor)) == minor

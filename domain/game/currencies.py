"""The currencies that an installation can be made in, and how people write them.

The decimal places are ISO 4217's. They are listed here because a library's follow what is usual
in shops, and change from one of its versions to the next. An installation stores its own when it
is made, so a change here touches no existing books.
"""

import re
from functools import cache

_CODES = {
    0: "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX VND VUV XAF XOF XPF",
    2: """
        AED AFN ALL AMD AOA ARS AUD AWG AZN BAM BBD BDT BMD BND BOB BRL BSD BTN BWP BYN BZD CAD CDF
        CHF CNY COP CRC CUP CVE CZK DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP GEL GHS GIP GMD GTQ GYD
        HKD HNL HTG HUF IDR ILS INR IRR JMD KES KGS KHR KPW KYD KZT LAK LBP LKR LRD LSL MAD MDL MGA
        MKD MMK MNT MOP MRU MUR MVR MWK MXN MYR MZN NAD NGN NIO NOK NPR NZD PAB PEN PGK PHP PKR PLN
        QAR RON RSD RUB SAR SBD SCR SDG SEK SGD SHP SLE SOS SRD SSP STN SYP SZL THB TJS TMT TOP TRY
        TTD TWD TZS UAH USD UYU UZS VES WST XCD XCG YER ZAR ZMW ZWG
    """,
    3: "BHD IQD JOD KWD LYD OMR TND",
}
DECIMAL_PLACES = {code: places for places, codes in _CODES.items() for code in codes.split()}

# In daily use, but not in Babel's data.
_OTHER_SIGNS = {
    "CAD": "C$",
    "CHF": "Fr.",
    "CNY": "元 RMB",
    "HKD": "元",
    "INR": "Rs Rs.",
    "JPY": "円",
    "KRW": "원 ￦",
    "MOP": "元",
    "NPR": "Rs Rs.",
    "SGD": "S$",
    "TWD": "元",
}


@cache
def signs_of(code: str) -> frozenset[str]:
    """The code, the sign that the currency has abroad, and those that it has at home."""
    from babel.localedata import locale_identifiers
    from babel.numbers import get_currency_symbol

    country = code[:2]
    locales = ["en", *(name for name in locale_identifiers() if name.endswith(f"_{country}"))]
    signs = {get_currency_symbol(code, locale).strip("\u200b\u200f") for locale in locales}
    # Where the sign is HK$, people also type $, and the other way round.
    bare = {sign[-1] for sign in signs if re.fullmatch("[A-Z]*[$¥£]", sign)}
    signs |= {*bare, *(country + sign for sign in bare), *_OTHER_SIGNS.get(code, "").split()}
    return frozenset({code, *(" ".join(sign.split()) for sign in signs if sign)})

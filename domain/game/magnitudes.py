"""How large a currency's everyday sums are, so that a first threshold is not absurd in it."""

# Roughly a US dollar's worth, to a power of ten. Any other currency counts as 1.
_CODES = {
    10: """
        AED BOB BRL BWP CNY CZK DKK ERN GHS GTQ HKD HNL ILS LSL LYD MAD MDL MOP MVR MXN MYR NAD NOK
        PEN PGK PLN QAR RON SAR SBD SCR SEK SLE STN SZL TJS TMT TTD TWD ZAR ZMW ZWG
    """,
    100: """
        AFN ALL BDT BTN CVE DJF DOP DZD EGP ETB GMD GYD HTG INR ISK JMD JPY KES KGS LKR LRD MKD MRU
        MUR MZN NIO NPR PHP PKR RSD RUB SRD THB TRY UAH UYU VES VUV XPF YER
    """,
    1000: """
        AMD AOA ARS BIF CDF CLP CRC HUF IQD KMF KPW KRW KZT MMK MWK NGN RWF SDG SOS TZS XAF XOF
    """,
    10_000: "COP GNF IDR KHR LAK MGA MNT PYG SSP SYP UGX UZS VND",
    100_000: "IRR LBP",
}
_MAGNITUDES = {code: size for size, codes in _CODES.items() for code in codes.split()}


def magnitude_of(code: str) -> int:
    return _MAGNITUDES.get(code, 1)

"""Files as people and their editors save them. Their bytes become text here, and nowhere else."""

import json
import re
import tomllib
import unicodedata
from decimal import Decimal
from typing import Any

_FULL_WIDTH = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)} | str.maketrans(
    "\u3000。￥", " .¥"
)
_STRING_OR_FIXED_SPACE = re.compile(r"""("(?:\\.|[^"\\\n])*+"?|'[^'\n]*'?)|[\xa0\u2007\u202f]""")


def decode(data: bytes, eight_bit: str = "utf-8", errors: str = "strict") -> str:
    """UTF-16, UTF-32 and a byte-order mark show in the first bytes. Other text is `eight_bit`.

    The standard library tells them apart for JSON, but the rule holds for any text.
    """
    encoding = json.detect_encoding(data)
    return data.decode(eight_bit if encoding == "utf-8" else encoding, errors)


def keyword(value: object) -> str:
    """Without capitals, stray spaces, or the full-width letters of a Chinese keyboard."""
    return unicodedata.normalize("NFKC", str(value)).strip().lower()


def half_width(text: str) -> str:
    """What an input method typed for letters, digits and signs. NFKC would also read 5² as 52."""
    return text.translate(_FULL_WIDTH)


def with_plain_spaces(text: str) -> str:
    """Outside quotes, a no-break space is a space: it comes with text pasted from a document."""
    if not any(space in text for space in "\xa0\u2007\u202f"):
        return text
    return _STRING_OR_FIXED_SPACE.sub(lambda found: found[1] or " ", text)


def parse_toml(text: str) -> dict[str, Any]:
    return tomllib.loads(with_plain_spaces(re.sub("\r\n?", "\n", text)), parse_float=Decimal)

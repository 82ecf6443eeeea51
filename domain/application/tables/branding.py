"""The casino's name, logo and colours on its table displays."""

import re
from hashlib import sha256
from typing import IO

from domain.application.access import Actor, Permission
from domain.application.casino import Casino
from domain.application.edits import check_unchanged
from domain.application.use_cases import needs, rows_query
from domain.errors import BadValue
from domain.files.logos import logo_as_png
from domain.language import _
from domain.model.base import clean_text
from domain.store.brand_row import Brand, read_brand, read_logo, save_brand

__all__ = ["LONGEST_NAME", "Brand", "brand", "set_brand", "shown_brand", "shown_logo"]

LONGEST_NAME = 40

brand = rows_query(Permission.AUDIT, read_brand)


def shown_brand(casino: Casino) -> Brand:
    """For a display, where nobody signs in. Every patron sees it, so it is no secret."""
    with casino.store.read() as cache:
        return read_brand(cache.sql)


def shown_logo(casino: Casino) -> bytes:
    with casino.store.query() as sql:
        return read_logo(sql)


@needs(Permission.MANAGE)
def set_brand(
    casino: Casino,
    actor: Actor,
    name: str,
    colour: str,
    accent: str,
    new_logo: IO[bytes] | None = None,
    remove_logo: bool = False,
    seen: str | None = None,
) -> bool:
    """Returns whether anything changed. `seen` is the fingerprint of the brand that was edited."""
    casino.permit(actor, Permission.MANAGE)
    name = clean_text(name, "name", LONGEST_NAME, required=False)
    colours = _checked_colour(colour, "colour"), _checked_colour(accent, "accent")
    png = logo_as_png(new_logo) if new_logo else b""  # slow, so outside the write lock
    with casino.command(actor, Permission.MANAGE) as context:
        sql = context.tx.sql
        if not (png or remove_logo):
            png = read_logo(sql)
        wanted = Brand(name, *colours, sha256(png).hexdigest()[:16] if png else "")
        if wanted == (now := read_brand(sql)):
            return False
        check_unchanged(seen, _("the look of the displays"), now)
        save_brand(sql, wanted, png)
    return True


def _checked_colour(text: str, field: str) -> str:
    if not (digits := re.fullmatch("#?([0-9a-f]{6})", text.strip().lower())):
        raise BadValue(_("Give a colour as six hexadecimal digits, such as #3b1f4a."), field)
    return f"#{digits[1]}"

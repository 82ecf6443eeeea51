"""A display's colours, from the casino's two.

Only the nameplate has them as they are. Everywhere else they are a dark, greyish tint, on which
Banker's red, Player's blue and the tie's green stay readable and mean nothing else.
"""

from colorsys import hls_to_rgb, rgb_to_hls

from domain.application.tables.branding import Brand

_READABLE = 4.5  # WCAG's level AA
_MOST_SATURATION = 0.3
_LIGHTNESS = {"page": 0.06, "surface": 0.105, "line": 0.24}  # dark enough even in yellow


def palette(brand: Brand) -> dict[str, str]:
    """By the names of the stylesheets' tokens."""
    hue, _lightness, saturation = rgb_to_hls(*_channels(brand.colour))
    tints = {
        token: _written(hls_to_rgb(hue, lightness, min(saturation, _MOST_SATURATION)))
        for token, lightness in _LIGHTNESS.items()
    }
    lettering = brand.accent
    if _contrast(lettering, brand.colour) < _READABLE:  # one of these two always reaches it
        lettering = max("#000000", "#ffffff", key=lambda ink: _contrast(ink, brand.colour))
    return tints | {"plate": brand.colour, "plate-edge": brand.accent, "on-plate": lettering}


def stylesheet(brand: Brand) -> str:
    """A file of its own, since the content security policy allows no style in a page."""
    tokens = "".join(f" --{token}: {colour};" for token, colour in palette(brand).items())
    return f"body.dark, .display-sample.dark {{{tokens} }}\n"


def _contrast(one: str, other: str) -> float:
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: str) -> float:
    red, green, blue = (
        part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4
        for part in _channels(colour)
    )
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def _channels(colour: str) -> list[float]:
    return [part / 255 for part in bytes.fromhex(colour.removeprefix("#"))]


def _written(channels: tuple[float, float, float]) -> str:
    return "#" + bytes(round(255 * part) for part in channels).hex()

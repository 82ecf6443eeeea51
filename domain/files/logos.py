"""Reading a logo. Only its pixels are kept, so nothing else in the file ever reaches a browser."""

import io
from typing import IO

from domain.errors import BadValue
from domain.language import _

MOST_MEGABYTES, MOST_MEGAPIXELS = 2, 16
MOST_BYTES = MOST_MEGABYTES * 2**20
_FORMATS = "PNG", "JPEG", "WEBP"
_KEPT_SIZE = 1200, 300  # enough for a 4K screen


def logo_as_png(file: IO[bytes]) -> bytes:
    from PIL import Image, ImageOps, UnidentifiedImageError  # which nothing else needs

    data = file.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise BadValue(_("The logo is larger than {most} MB.", most=MOST_MEGABYTES), "logo")
    too_large = _("The logo has over {most} million pixels. Scale it down.", most=MOST_MEGAPIXELS)
    try:
        opened = Image.open(io.BytesIO(data), formats=_FORMATS)
        if opened.width * opened.height > MOST_MEGAPIXELS * 10**6:  # known before it is unpacked
            raise BadValue(too_large, "logo")
        picture = (ImageOps.exif_transpose(opened) or opened).convert("RGBA")
    except Image.DecompressionBombError as error:
        raise BadValue(too_large, "logo") from error
    except UnidentifiedImageError as error:
        problem = _("The logo has to be a PNG, JPEG or WebP picture. Export an SVG as a PNG.")
        raise BadValue(problem, "logo") from error
    except (OSError, SyntaxError, ValueError) as error:  # as Pillow's decoders raise them
        raise BadValue(_("The logo's file is damaged or cut short."), "logo") from error
    picture = picture.crop(picture.getbbox())  # a clear margin would only make it look small
    picture.thumbnail(_KEPT_SIZE)
    picture.info.clear()
    picture.save(saved := io.BytesIO(), "PNG")
    return saved.getvalue()

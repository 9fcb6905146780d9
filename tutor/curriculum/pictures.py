"""Makes the copy of a word's picture that is stored."""

import io
from typing import IO

from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.utils.translation import gettext as _
from PIL import Image, ImageOps

FORMATS = ["JPEG", "PNG", "WEBP", "GIF", "BMP"]
MOST_PICTURE_BYTES = 30 * 2**20
MOST_PICTURE_PIXELS = 64_000_000
SIDE = 800


def shrunk(file: IO[bytes]) -> ContentFile:
    """Upright and small, with nothing but its pixels: no location and no device."""
    too_large = ValidationError(_("This picture is too large. Choose a smaller one."))
    data = file.read(MOST_PICTURE_BYTES + 1)
    try:
        if len(data) > MOST_PICTURE_BYTES:
            raise too_large
        with Image.open(io.BytesIO(data), formats=FORMATS) as opened:
            if opened.width * opened.height > MOST_PICTURE_PIXELS:
                raise too_large
            opened.thumbnail((SIDE, SIDE))
            upright = (ImageOps.exif_transpose(opened) or opened).convert("RGBA")
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError, ValueError):
        raise ValidationError(
            _("This is not a picture. Choose a JPEG, PNG or WebP file.")
        ) from None
    copy = io.BytesIO()
    Image.frombytes("RGBA", upright.size, upright.tobytes()).save(copy, "WEBP", quality=85)
    return ContentFile(copy.getvalue(), name="picture.webp")

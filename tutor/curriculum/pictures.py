"""Makes the copy of a word's picture that is stored."""

import contextlib
import io
from typing import IO

import pi_heif
from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.utils.translation import gettext as _
from PIL import Image, ImageCms, ImageOps

pi_heif.register_heif_opener()

FORMATS = ["JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF", "HEIF"]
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
            opened.draft(None, (2 * SIDE, 2 * SIDE))
            ImageOps.exif_transpose(opened, in_place=True)
            small = _eight_bit(opened)
            small.thumbnail((SIDE, SIDE))
            upright = _in_srgb(small, opened.info.get("icc_profile"))
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, EOFError, RuntimeError, SyntaxError, ValueError):
        raise ValidationError(
            _("This is not a picture. Choose a JPEG, PNG, HEIC or WebP file.")
        ) from None
    copy = io.BytesIO()
    Image.frombytes("RGBA", upright.size, upright.tobytes()).save(copy, "WEBP", quality=85)
    return ContentFile(copy.getvalue(), name="picture.webp")


def _eight_bit(picture: Image.Image) -> Image.Image:
    """In a mode that shrinks smoothly. Left to itself, Pillow clips deeper greys to white."""
    if picture.mode == "F":
        return picture.point(lambda level: level * 255).convert("L")
    if picture.mode.startswith("I"):
        return picture.convert("I").point(lambda level: level / 257).convert("L")
    is_smooth = picture.mode in ("L", "RGB", "CMYK") and not picture.has_transparency_data
    return picture if is_smooth else picture.convert("RGBA")


def _in_srgb(picture: Image.Image, profile: bytes | None) -> Image.Image:
    """A phone's photos have a wider gamut, and look dull if their profile is only dropped."""
    if profile:
        with contextlib.suppress(ImageCms.PyCMSError):  # a damaged profile, or one for other inks
            mode = "RGBA" if picture.mode == "RGBA" else "RGB"
            srgb = ImageCms.createProfile("sRGB")
            converted = ImageCms.profileToProfile(
                picture, io.BytesIO(profile), srgb, outputMode=mode
            )
            picture = converted or picture
    return picture.convert("RGBA")

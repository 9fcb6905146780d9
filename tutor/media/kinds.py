"""Which files are offered and taken as videos and as pictures. Their content has the last word."""

from typing import IO

from django.http import HttpRequest
from PIL import Image

VIDEO_SUFFIXES = frozenset(
    ".3g2 .3gp .asf .avi .flv .gif .m2t .m2ts .m4v .mkv .mod .mov .mp4 .mpeg .mpg .mts .ogv .ts "  # noqa: SIM905
    ".vob .webm .wmv".split()
)
PICTURE_SUFFIXES = frozenset(
    ".avif .bmp .gif .heic .heif .hif .jfif .jpeg .jpg .png .tif .tiff .webp".split()  # noqa: SIM905
)

# For a file chooser. A system that does not know a suffix leaves it out of "video/*".
VIDEO_ACCEPT = ",".join(["video/*", *sorted(VIDEO_SUFFIXES)])
PICTURE_ACCEPT = ",".join(["image/*", *sorted(PICTURE_SUFFIXES)])


def for_pages(request: HttpRequest) -> dict[str, str]:
    return {"video_accept": VIDEO_ACCEPT, "picture_accept": PICTURE_ACCEPT}


def is_animated_gif(file: IO[bytes]) -> bool:
    try:
        with Image.open(file, formats=["GIF"]) as opened:
            return bool(getattr(opened, "is_animated", False))
    except (OSError, ValueError, IndexError, Image.DecompressionBombError):
        return False
    finally:
        file.seek(0)

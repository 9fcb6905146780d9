"""The pretrained model that sound is judged with. It is fetched apart from the app."""

from contextlib import suppress
from pathlib import Path

from lipmodel import LipModelError
from lipmodel.models import pretrained

PATIENCE_SECONDS = pretrained.PATIENCE_S
folder = pretrained.folder


class NotFetched(Exception):
    """The message names the cause, and the way round it."""


def is_here() -> bool:
    with suppress(OSError):
        return all(file.fits(file.path) for file in pretrained.NEEDED)
    return False


def megabytes() -> int:
    return round(sum(file.size or 0 for file in pretrained.NEEDED) / 1e6)


def fetch(source: Path | None, patience: float) -> bool:
    """False if all of it was here already."""
    try:
        fetched = [pretrained.fetch(file, source, patience=patience) for file in pretrained.NEEDED]
    except LipModelError as error:
        addresses = "".join(f"  {file.url}\n" for file in pretrained.NEEDED)
        raise NotFetched(
            f"{error}\nTry again, or save this in a folder on any computer with a network:\n"
            f"{addresses}Then bring the folder here and run: liptutor fetch-models FOLDER"
        ) from error
    return any(fetched)

"""The pretrained models that judge sound and say typed words. They are fetched apart."""

import math
from pathlib import Path

from lipmodel import LipModelError
from lipmodel.models import pretrained

PATIENCE_SECONDS = pretrained.PATIENCE_S
folder = pretrained.folder


class NotFetched(Exception):
    """The message names the cause, and the way round it."""


def is_here() -> bool:
    return pretrained.SPEECH_ENCODER.is_here()


def voice_is_here() -> bool:
    return pretrained.VOICE.is_here()


def missing_megabytes() -> int:
    return math.ceil(sum(file.size or 0 for file in pretrained.NEEDED if not file.is_here()) / 1e6)


def fetch(source: Path | None, patience: float) -> bool:
    """False if all of it was here already. What arrives is kept, even if the rest does not."""
    is_new = False
    problems: dict[pretrained.File, str] = {}
    for file in pretrained.NEEDED:
        if problems and not source and not file.is_here():
            problems[file] = ""  # the network would only be waited for again
            continue
        try:
            is_new |= pretrained.fetch(file, source, patience=patience)
        except LipModelError as error:
            problems[file] = f"{error}\n"
    if problems:
        addresses = "".join(f"  {file.url}\n" for file in problems)
        raise NotFetched(
            f"{''.join(dict.fromkeys(problems.values()))}"
            f"Try again, or save this in a folder on any computer with a network:\n"
            f"{addresses}Then bring the folder here and run: liptutor fetch-models FOLDER"
        )
    return is_new

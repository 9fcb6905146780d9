"""A word's sounds. This is a dictionary look-up, so it needs no worker."""

from typing import Any

import lipmodel
from lipmodel.phonetics import pronunciation


def sounds(text: str, language: str) -> list[Any]:
    """Each has `.spelling`, `.visible` and `.word`. There are none unless it is English."""
    return lipmodel.sounds(text, language) or []


def spelling(symbol: str) -> str:
    """An ARPAbet symbol as a child would read it."""
    return pronunciation.spelling(symbol)

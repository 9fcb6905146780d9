"""A word's sounds. This is a dictionary look-up, so it needs no worker."""

from typing import Any

import lipmodel
from lipmodel.phonetics import pronunciation
from lipmodel.phonetics.symbols import CONSONANTS as CONSONANTS
from lipmodel.phonetics.symbols import SYMBOLS
from lipmodel.phonetics.symbols import VOWELS as VOWELS

LONGEST_GIVEN = 400
_WORD = "(?:{0})(?: (?:{0}))*".format("|".join(SYMBOLS))
# Sounds as they are stored: ARPAbet without stress, with a bar between words. "B IH G | K AE T"
GIVEN = rf"^(?:{_WORD}(?: \| {_WORD})*)?\Z"


def sounds(text: str, language: str, given: str = "") -> list[Any]:
    """Each has `.spelling`, `.visible` and `.word`. Unless `given`, only English has any."""
    if given:
        return [
            pronunciation.Sound(symbol, spelling(symbol), symbol not in pronunciation.HIDDEN, index)
            for index, word in enumerate(given.split("|"))
            for symbol in word.split()
        ]
    return lipmodel.sounds(text, language) or []


def spelling(symbol: str) -> str:
    """An ARPAbet symbol as a child would read it."""
    return pronunciation.spelling(symbol)

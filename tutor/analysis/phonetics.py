"""A word's sounds. This is a dictionary look-up, so it needs no worker."""

from collections.abc import Sequence
from typing import Any

import lipmodel
from lipmodel.phonetics import numerals, pronunciation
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


def letters(text: str, words: Sequence[Sequence[str]]) -> list[tuple[str, tuple[int, ...]]]:
    """The letters of `text` in groups, each with the indices of the sounds that it spells.

    `words` has each word's symbols. A number is written out. Where the letters cannot be shared
    out, each sound has its own spelling.
    """
    if not words:
        return []
    try:
        given = " | ".join(" ".join(word) for word in words)
        groups = lipmodel.letters(lipmodel.with_sounds(numerals.spelled_out(text), given), "en")
    except lipmodel.LipModelError:
        groups = []
    symbols = [symbol for word in words for symbol in word]
    if sum(len(group.sounds) for group in groups) != len(symbols):
        return [(spelling(symbol), (index,)) for index, symbol in enumerate(symbols)]
    return [(group.text, group.sounds) for group in groups]


def spelling(symbol: str) -> str:
    """An ARPAbet symbol as a child would read it."""
    return pronunciation.spelling(symbol)

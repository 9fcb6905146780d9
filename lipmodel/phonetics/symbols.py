"""The 39 sounds of English, as ARPAbet symbols without stress."""

from collections.abc import Iterable

VOWELS = ("AA", "AE", "AH", "AO", "AW", "AY", "EH", "ER", "EY", "IH", "IY", "OW", "OY", "UH", "UW")
CONSONANTS = (
    *("B", "CH", "D", "DH", "F", "G", "HH", "JH", "K", "L", "M", "N"),
    *("NG", "P", "R", "S", "SH", "T", "TH", "V", "W", "Y", "Z", "ZH"),
)
SYMBOLS = (*VOWELS, *CONSONANTS)
NUMBERS = {symbol: number for number, symbol in enumerate(("", *SYMBOLS))}
"""Each symbol's column in the speech encoder's beliefs. The empty symbol, no sound, is 0."""

MOST_SOUNDS = 120  # of a typed phrase, which is about 30 words; a guess

Symbols = tuple[str, ...]


def unstressed(symbols: Iterable[str]) -> Symbols:
    """The symbols without the digits that mark stress: 1 is the main one, 2 lesser and 0 none."""
    return tuple(symbol.rstrip("012") for symbol in symbols)


def with_stress(word: Symbols) -> Symbols:
    """A word whose every vowel has a stress. If none is marked, the first has the main one."""
    vowels = [index for index, symbol in enumerate(unstressed(word)) if symbol in VOWELS]
    is_marked = word != unstressed(word)
    return tuple(
        symbol if symbol not in VOWELS else symbol + "01"[index == vowels[0] and not is_marked]
        for index, symbol in enumerate(word)
    )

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

Symbols = tuple[str, ...]


def unstressed(symbols: Iterable[str]) -> Symbols:
    """The symbols without the digits that mark stress: 1 is the main one, 2 lesser and 0 none."""
    return tuple(symbol.rstrip("012") for symbol in symbols)

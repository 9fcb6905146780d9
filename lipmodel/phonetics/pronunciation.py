"""The sounds of English words, and which of them a camera can check."""

import re
import unicodedata
from dataclasses import dataclass

from lipmodel.phonetics import dictionary, numerals

# Every other sound is spelled as its ARPAbet symbol.
_SPELLINGS = {
    "AA": "ah",
    "AE": "a",
    "AH": "uh",
    "AO": "aw",
    "AW": "ow",
    "AY": "eye",
    "DH": "th",
    "EH": "e",
    "EY": "ay",
    "HH": "h",
    "IH": "i",
    "IY": "ee",
    "JH": "j",
    "OW": "oh",
    "UH": "uu",
    "UW": "oo",
}

CLOSING = frozenset({"P", "B", "M"})
TOUCHING_TEETH = frozenset({"F", "V"})
ROUNDING = frozenset({"W", "UW", "UH", "OW", "AO", "OY", "AW"})
OPEN_VOWELS = frozenset({"AA", "AE", "AY", "AW", "AO", "EH", "EY", "AH", "OW", "OY"})
VOWELS = OPEN_VOWELS | {"IH", "IY", "UH", "UW", "ER"}
HIDDEN = frozenset({"T", "D", "N", "L", "S", "Z", "Y", "K", "G", "NG", "HH"})
"""Made by the tongue or the throat, whatever the lips are doing."""

_SIGNS = str.maketrans(
    {"\N{RIGHT SINGLE QUOTATION MARK}": "'", "&": " and ", "+": " plus ", "%": " percent "}
)
_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")


@dataclass(frozen=True)
class Sound:
    symbol: str  # ARPAbet, without stress
    spelling: str  # as a child would read it
    visible: bool  # whether a camera can check it
    word: int = 0  # which word of a phrase it is in


def sounds(text: str | None, language: str | None) -> list[Sound] | None:
    """The sounds of an English word or phrase; None in other languages or if a word is unknown."""
    if not text or re.split("[-_]", (language or "").strip().lower())[0] != "en":
        return None
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_SIGNS)
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    words = _WORD.findall(numerals.spelled_out(plain))
    found = []
    for index, word in enumerate(words):
        # On its own, "a" is the letter.
        symbols = ("EY",) if words == ["a"] else dictionary.look_up(word)
        if symbols is None:
            return None
        found += [Sound(s, _SPELLINGS.get(s, s.lower()), s not in HIDDEN, index) for s in symbols]
    return found or None

"""The lone sounds and syllables of a speech drill, which a dictionary takes for abbreviations."""

import re

from lipmodel.phonetics import dictionary
from lipmodel.phonetics.respelling import LETTERS
from lipmodel.phonetics.symbols import VOWELS, Symbols

_CONSONANT = "[cstz]h|ng|[bcdfghjklmnpqrstvwxyz]"
_LONE = re.compile(rf"({_CONSONANT})(?:(?<=(.))\2*)")  # "sss" and "shh" are held, not repeated
# As in the Ling test and in sol-fa, a bare "a" is that of "father".
_VOWELS = {
    **{"ah": "AA", "aa": "AA", "ee": "IY", "oo": "UW", "oh": "OW", "aw": "AO", "ay": "EY"},
    **{"oy": "OY", "uh": "AH", "a": "AA", "o": "OW", "u": "UW", "i": "IY", "e": "IY"},
}
_SYLLABLE = re.compile(rf"((?:{_CONSONANT})?)({'|'.join(_VOWELS)})")


def lone_sound(word: str) -> Symbols:
    """The consonant that a word such as "f", "sh" or "mmm" stands for. Empty for any other word.

    Capitals are the names of letters, so "F" and "TV" are not sounds.
    """
    found = _LONE.fullmatch(word if word.isupper() else word.lower())
    return tuple(LETTERS[found[1]].split()) if found else ()


def syllables(word: str) -> Symbols:
    """The sounds of a lower-case "fa", "oo" or "bababa". Empty for a real word such as "do"."""
    first = _SYLLABLE.match(word)
    count = len(word) // len(first[0]) if first else 0
    if not first or word != first[0] * count:
        return ()
    if sum(symbol in VOWELS for symbol in dictionary.look_up(word) or ()) == count:
        return ()
    if not first[1]:
        return (f"{_VOWELS[first[2]]}1",)
    return (*LETTERS[first[1]].split(), f"{_VOWELS[first[2]]}1") * count

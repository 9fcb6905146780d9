"""The sounds of a word that the dictionary lacks, from the words that it rhymes with.

"Sappy" is read as "s" and the rest of "happy" and "snappy". Where the rhymes disagree, as those of
"bough" do, nothing is guessed.
"""

import re
from collections import Counter
from functools import lru_cache

from lipmodel.phonetics import dictionary
from lipmodel.phonetics.symbols import VOWELS, Symbols

# Letters that start a word, and always sound the same before a, o and u.
_ONSETS = {letter: letter.upper() for letter in "bdfgklmnprstvwyz"} | {
    **{"c": "K", "h": "HH", "j": "JH", "sh": "SH", "ch": "CH", "th": "TH"},
}
_CLUSTERS = (
    *("bl", "br", "cl", "cr", "dr", "fl", "fr", "gl", "gr", "pl", "pr", "sk"),
    *("sl", "sm", "sn", "sp", "st", "sw", "tr", "tw", "spr", "str", "scr"),
)
_ONSETS |= {letters: " ".join(_ONSETS[letter] for letter in letters) for letters in _CLUSTERS}
_PARTS = re.compile(r"([^aeiou]+?)([aeiou][a-z]+)")
# Tuned on the dictionary: of its own words that these settle, 94% come out exactly right.
LEAST_RHYMES, LEAST_AGREEING = 3, 0.85


@lru_cache(maxsize=2048)
def guess(word: str) -> Symbols | None:
    """The sounds of a lower-case word, or None if its rhymes do not settle them."""
    parts = _PARTS.fullmatch(word)
    if not parts or parts[1] not in _ONSETS or re.match("[cg][ei]|wa", word):
        return None
    endings: Counter[Symbols] = Counter()
    for letters in _ONSETS.keys() - {parts[1], "w", "sw", "tw"}:  # w changes the vowel after it
        rhyme = dictionary.look_up(letters + parts[2]) or ()
        first = next((index for index, symbol in enumerate(rhyme) if symbol in VOWELS), None)
        if first is not None:
            endings[rhyme[first:]] += 1
    ending, count = next(iter(endings.most_common(1)), ((), 0))
    if count < max(LEAST_RHYMES, LEAST_AGREEING * endings.total()):
        return None
    return (*_ONSETS[parts[1]].split(), *ending)

"""What else may be heard in a right English word: the dictionary's other ways, and accents.

A word of n sounds has 2n + 1 slots: the gap before it, its first sound, the next gap, and so on.
The empty symbol means that a slot is silent.
"""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise

from lipmodel.phonetics.symbols import VOWELS, Symbols

# Regions where an r after a vowel is said. Anywhere else, and where no region is given, it may go.
R_REGIONS = frozenset({"us", "ca", "ie"})
_BROAD_A_BEFORE = frozenset({"F", "S", "TH"})  # "bath" and "grass" in the south of England
_WEAK_VOWELS = frozenset({"AH", "IH"})


def slots(words: Sequence[Sequence[Symbols]], *, keeps_r: bool) -> list[set[str]]:
    """The symbols that are right in each slot of a phrase, given each word's ways."""
    accepted = [{""}]
    for ways in words:
        own = [{""}]
        for index in range(len(ways[0])):
            own += [{ways[0][index], *_by_accent(ways[0], index, keeps_r)}, {""}]
        for way in ways[1:]:
            for slot, symbol in _differences(ways[0], way):
                own[slot].add(symbol)
        accepted += [accepted.pop() | own[0], *own[1:]]
    said = [symbol for ways in words for symbol in ways[0]]
    for index, (symbol, after) in enumerate(pairwise(said)):
        if symbol == after:  # "big girl" has one long g
            accepted[2 * index + 1].add("")
        if symbol in VOWELS and after in ("L", "N", "M"):  # a vowel may glide into these
            accepted[2 * index + 2].add("AH")
    return accepted


def _by_accent(word: Symbols, index: int, keeps_r: bool) -> Iterator[str]:
    before, symbol, after = ("", *word, "")[index : index + 3]
    has_syllables = sum(sound in VOWELS for sound in word) > 1
    if symbol in ("AA", "AO"):  # "cot" and "caught"
        yield from ("AA", "AO")
    if symbol == "AE" and after in _BROAD_A_BEFORE:
        yield "AA"
    if symbol == "AE" and after == "NG":  # American "hang"
        yield "EY"
    if symbol == "OW" and after == "L" and index + 2 < len(word):  # "cold"
        yield "AO"
    if after == "R":  # few vowels are told apart before an r
        yield from {"IH": ["IY"], "IY": ["IH"], "AO": ["OW"], "EH": ["EY", "AE"]}.get(symbol, [])
    # The packed dictionary has no stress. These vowels are seldom stressed after the first.
    if any(sound in VOWELS for sound in word[:index]):
        if symbol in _WEAK_VOWELS:
            yield from _WEAK_VOWELS
        if symbol == "AH" and after in ("L", "N", "M"):  # "bottle", "button"
            yield ""
        if symbol == "IY" and not after:
            yield "IH"
    if symbol == "T" and before in (*VOWELS, "R") and after in VOWELS:  # "water"
        yield "D"
    if not keeps_r:
        if symbol == "R" and before in VOWELS and after not in VOWELS:  # "car", "near"
            yield from ("", "AH", "ER")
        if symbol == "ER" and has_syllables:  # "water"
            yield "AH"


def _differences(usual: Symbols, other: Symbols) -> Iterator[tuple[int, str]]:
    """Each slot of `usual` in which `other` has something else."""
    for change, start, stop, first, last in SequenceMatcher(None, usual, other).get_opcodes():
        if change != "equal":
            symbols = list(other[first:last])
            for index in range(start, stop):
                yield 2 * index + 1, symbols.pop(0) if symbols else ""
            for symbol in symbols:
                yield 2 * stop, symbol

"""How long each sound of a word or phrase lasts, when it is said alone and with care."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lipmodel.arrays import Array
from lipmodel.models import Weights
from lipmodel.phonetics.symbols import SYMBOLS, VOWELS, Symbols, unstressed, with_stress

# These are guesses.
SLOWER_WORD, SLOWER_PHRASE = 1.7, 1.3  # than in GRID's sentences, for one syllable and for many
HELD_S = 0.6  # a lone sound that can be held
STOPS = frozenset({"P", "B", "T", "D", "K", "G", "CH", "JH"})
_WEAK_WORDS = {("AE", "T"), ("IH", "N"), ("W", "IH", "DH"), ("W", "IH", "TH"), ("T", "UW")}
_KINDS = (
    frozenset(VOWELS),
    frozenset({"AY", "AW", "OY", "EY", "OW", "AA", "AE", "AO", "ER", "IY", "UW"}),  # long
    frozenset({"F", "TH", "S", "SH", "CH", "Z", "ZH", "JH"}),
)


@dataclass(frozen=True)
class Timed:
    symbol: str  # ARPAbet, without stress
    start: float  # seconds
    end: float


def features(words: Sequence[Symbols]) -> Array:
    """What the length of each sound depends on, a row for each."""
    rows = []
    for number, word in enumerate(map(with_stress, words), 1):
        plain = unstressed(word)
        last_vowel = max((i for i, symbol in enumerate(plain) if symbol in VOWELS), default=0)
        for index, symbol in enumerate(plain):
            is_weak = word[index].endswith("0") or (plain in _WEAK_WORDS and number < len(words))
            beside = (*plain[max(index - 1, 0) : index], *plain[index + 1 : index + 2])
            is_last = number == len(words) and index >= last_vowel
            rows.append(
                [
                    *(symbol == other for other in SYMBOLS),
                    *(symbol in kind for kind in _KINDS),
                    is_weak and symbol in VOWELS,
                    is_last and symbol in VOWELS,
                    is_last and symbol not in VOWELS,
                    symbol not in VOWELS and any(other not in VOWELS for other in beside),
                    True,
                ]
            )
    return np.array(rows, np.float32)


def timed(words: Sequence[Symbols], weights: Weights) -> list[Timed]:
    """The sounds of `words`, one after another from time 0."""
    symbols = [symbol for word in words for symbol in unstressed(word)]
    syllables = max(sum(symbol in VOWELS for symbol in symbols), 1)
    slower = SLOWER_PHRASE + (SLOWER_WORD - SLOWER_PHRASE) / syllables
    lengths = slower * np.exp(features(words) @ weights["lengths"])
    if symbols[-1] not in VOWELS:  # a sentence's last consonant is drawn out already
        lengths[-1] *= SLOWER_PHRASE / slower
    if len(symbols) == 1 and symbols[0] not in STOPS:
        lengths[0] = HELD_S
    edges = np.cumsum([0, *lengths]).tolist()
    return [Timed(symbol, *edges[i : i + 2]) for i, symbol in enumerate(symbols)]

"""A take against the sounds that its word should have."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from lipmodel.arrays import Array
from lipmodel.phonetics import accents, pronunciation
from lipmodel.phonetics.symbols import NUMBERS, VOWELS, Symbols
from lipmodel.voice import decoding
from lipmodel.voice.decoding import Decoding
from lipmodel.voice.hearing import Speech

# Guesses.
MOST_MARGIN = 10.0  # log odds; surer than this says no more
SOFTNESS = 2.5  # the encoder is overconfident, so its log odds are divided by this


@dataclass(frozen=True, eq=False)
class Spelling:
    """What is expected and what is accepted in each slot, as `decoding.decode` takes them."""

    expected: Array
    accepted: Array
    words: Array  # which word of the phrase each sound is in

    @classmethod
    def of_text(cls, text: str, language: str | None) -> "Spelling | None":
        """None unless `text` is English that the dictionary knows."""
        words = pronunciation.ways_of_words(text, language)
        keeps_r = not accents.R_REGIONS.isdisjoint(pronunciation.language_parts(language))
        return cls.of_words(words, keeps_r=keeps_r) if words else None

    @classmethod
    def of_words(cls, words: Sequence[Sequence[Symbols]], *, keeps_r: bool = False) -> "Spelling":
        slots = accents.slots(words, keeps_r=keeps_r)
        accepted = np.zeros((len(slots), len(NUMBERS)), bool)
        for slot, symbols in enumerate(slots):
            accepted[slot, [NUMBERS[symbol] for symbol in symbols]] = True
        expected = np.zeros(len(slots), int)
        expected[1::2] = [NUMBERS[symbol] for ways in words for symbol in ways[0]]
        return cls(
            expected,
            accepted,
            np.repeat(range(len(words)), np.array([len(w[0]) for w in words], int)),
        )

    def decode(self, speech: Speech) -> Decoding:
        return decoding.decode(speech.encoding.beliefs, self.expected, self.accepted)

    def accepting(self, takes: Iterable[Speech], *, only_vowels: bool = False) -> "Spelling":
        """The same, where whatever is heard in these takes is right too."""
        accepted = self.accepted.copy()
        for take in takes:
            held = self.decode(take).held
            is_vowel = (held > 0) & (np.maximum(held, self.expected) <= len(VOWELS))
            slots = np.flatnonzero(is_vowel | (not only_vowels))
            accepted[slots, held[slots]] = True
        return Spelling(self.expected, accepted, self.words)

    @property
    def is_vowel(self) -> Array:
        """For each sound."""
        return np.asarray(self.expected[1::2] <= len(VOWELS))


def evidence(spelling: Spelling, found: Decoding) -> dict[str, float]:
    """What the SVM is told of the whole word."""
    margins = found.margins.clip(-MOST_MARGIN, MOST_MARGIN)
    sounds, vowel = margins[1::2], spelling.is_vowel
    lowest = np.sort(np.append(sounds, MOST_MARGIN))
    return {
        "sounds": float(np.log(len(sounds))),
        "worst_consonant": float(sounds[~vowel].min(initial=MOST_MARGIN)),
        "worst_vowel": float(sounds[vowel].min(initial=MOST_MARGIN)),
        "second_worst": float(lowest[1]),
        "worst_gap": float(margins[::2].min()),
        "share_right": float(special.expit(sounds / SOFTNESS).mean()),
        "shortfall": float(np.log1p(found.shortfall)),
    }

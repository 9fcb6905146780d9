"""A word's sounds. This is a dictionary look-up, so it needs no worker."""

from collections.abc import Sequence
from typing import Any

import lipmodel
from lipmodel.phonetics import numerals, pronunciation, respelling
from lipmodel.phonetics.symbols import CONSONANTS as CONSONANTS
from lipmodel.phonetics.symbols import SYMBOLS as SYMBOLS
from lipmodel.phonetics.symbols import VOWELS as VOWELS

LONGEST_GIVEN = 400  # characters of an instructor's sounds
# How each sound is written, with a word that has it. The vowels come first.
KEY = respelling.SOUND_KEY | {
    **{"b": "ball", "d": "dog", "f": "fish", "h": "hat", "k": "key", "l": "leg", "m": "moon"},
    **{"n": "nose", "p": "pig", "r": "red", "s": "sun", "t": "toe", "v": "van", "w": "wet"},
    **{"z": "zoo"},
}


def sounds(text: str, language: str) -> list[Any]:
    """Each has `.spelling`, `.visible` and `.word`. There are none unless it is English."""
    return lipmodel.sounds(text, language) or []


def symbols(text: str, language: str) -> tuple[str, ...]:
    """Its sounds in ARPAbet."""
    return tuple(sound.symbol for sound in sounds(text, language))


def has_sounds(language: str) -> bool:
    return pronunciation.language_parts(language)[0] == "en"


def can_imagine(text: str, language: str) -> bool:
    return 0 < len(sounds(text, language)) <= respelling.MOST_SOUNDS


def spoken(text: str, given: str) -> str:
    """The text with an instructor's sounds, as lipmodel takes it. Raises ValueError, with why."""
    try:
        return lipmodel.with_sounds(text, given)
    except lipmodel.LipModelError as error:
        raise ValueError(str(error)) from None


def written(text: str, language: str) -> str:
    """Its sounds as an instructor writes them: "f-i-sh". Empty where they are unknown."""
    return lipmodel.respell(text, language)


def parted(typed: str, language: str) -> tuple[str, str]:
    """The text and its written sounds, of "Siobhan /shuh-VAWN/" or "/f/". Others have none."""
    text, given = respelling.split(typed) if has_sounds(language) else (typed, [])
    return (text.strip(), respelling.written(given)) if given and text.strip() else (typed, "")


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
    said = [symbol for word in words for symbol in word]
    if sum(len(group.sounds) for group in groups) != len(said):
        return [(spelling(symbol), (index,)) for index, symbol in enumerate(said)]
    return [(group.text, group.sounds) for group in groups]


def spelling(symbol: str) -> str:
    """An ARPAbet symbol as a child would read it."""
    return pronunciation.spelling(symbol)

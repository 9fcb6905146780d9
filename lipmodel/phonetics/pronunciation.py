"""The sounds of English words, and which of them a camera can check."""

import re
import unicodedata
from dataclasses import dataclass

from lipmodel.phonetics import dictionary, drills, numerals, respelling, rhymes
from lipmodel.phonetics.symbols import Symbols, unstressed

CLOSING = frozenset({"P", "B", "M"})
TOUCHING_TEETH = frozenset({"F", "V"})
ROUNDING = frozenset({"W", "UW", "UH", "OW", "AO", "OY", "AW"})
OPEN_VOWELS = frozenset({"AA", "AE", "AY", "AW", "AO", "EH", "EY", "AH", "OW", "OY"})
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
    """Give the sounds of an English word or phrase, as it is most often said.

    Parameters
    ----------
    text : str
        Case, accents and punctuation are ignored, and numbers are read as spoken. A lone "f" or
        "sh" is that sound, though "F" is the letter's name, and "fa" is a syllable. Sounds given by
        `with_sounds` take the place of the dictionary's.
    language : str
        A tag such as ``en`` or ``en-GB``.

    Returns
    -------
    list of Sound, or None
        None in other languages, or if any word is unknown.

    Examples
    --------
    >>> [sound.symbol for sound in lipmodel.sounds("bill", "en")]
    ['B', 'IH', 'L']
    """
    found = []
    for index, ways in enumerate(ways_of_words(text, language)):
        found += [Sound(s, spelling(s), s not in HIDDEN, index) for s in ways[0]]
    return found or None


def respell(text: str | None, language: str | None) -> str:
    """Write a word's sounds as `with_sounds` reads them, for an instructor to correct.

    Returns
    -------
    str
        Empty where `sounds` gives None.

    Examples
    --------
    >>> lipmodel.respell("giraffe", "en")
    'j-er-A-f'
    """
    return respelling.written(stressed_words(text, language))


def spelling(symbol: str) -> str:
    """A sound as a child would read it."""
    return respelling.letters_of("TH" if symbol == "DH" else symbol)


def ways_of_words(text: str | None, language: str | None) -> list[tuple[Symbols, ...]]:
    """The ways to say each word of `text`, the commonest first. Empty where `sounds` is None."""
    return [tuple(dict.fromkeys(map(unstressed, ways))) for ways in _stressed_ways(text, language)]


def stressed_words(text: str | None, language: str | None) -> list[Symbols]:
    """The commonest way to say each word, with each vowel's stress after it where it is known."""
    return [ways[0] for ways in _stressed_ways(text, language)]


def _stressed_ways(text: str | None, language: str | None) -> list[tuple[Symbols, ...]]:
    if not text or language_parts(language)[0] != "en":
        return []
    text, given = respelling.split(text)
    if given:
        return [(word,) for word in given]
    lone = [drills.lone_sound(word) for word in _WORD.findall(text.translate(_SIGNS))]
    if lone and all(lone):
        return [(word,) for word in lone]
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_SIGNS)
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    words = _WORD.findall(numerals.spelled_out(plain))
    if words == ["a"]:  # on its own, it is the letter
        return [(("EY1",),)]
    found = [_ways_of(word, may_be_drill=not text.isupper()) for word in words]
    return found if all(ways[0] for ways in found) else []


def _ways_of(word: str, *, may_be_drill: bool) -> tuple[Symbols, ...]:
    if may_be_drill and (syllables := drills.syllables(word)):
        return (syllables,)
    return dictionary.stressed_ways(word) or (rhymes.guess(word) or drills.syllables(word),)


def language_parts(language: str | None) -> list[str]:
    """A language tag's parts in lower case: "en_GB" gives ["en", "gb"]."""
    return re.split("[-_]", (language or "").strip().lower())

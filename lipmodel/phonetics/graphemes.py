"""A word's real letters, grouped by the sounds that they spell."""

import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from lipmodel.phonetics import pronunciation, respelling
from lipmodel.phonetics.symbols import VOWELS, Symbols

# The usual spellings of each sound, and of the pairs of sounds that share their letters.
_SPELLINGS = {
    **{
        "B": "b bb",
        "CH": "ch tch t c ti cz cc",
        "D": "d dd ed ld",
        "DH": "th",
        "F": "f ff ph gh lf",
    },
    **{"G": "g gg gh gu", "HH": "h wh j", "JH": "j g gg dg dj d gi", "L": "l ll"},
    **{"K": "k c ck ch cc q qu cq lk kh x", "M": "m mm mb mn lm", "N": "n nn kn gn pn"},
    **{"NG": "ng n", "P": "p pp", "R": "r rr wr rh", "S": "s ss c sc ps st sw z"},
    **{"SH": "sh ch ti ci si ssi s ss c t sch", "T": "t tt ed bt th pt d", "TH": "th"},
    **{"V": "v f ph lv w", "W": "w wh u", "Y": "y i j", "Z": "z zz s ss x", "ZH": "s si g z j"},
    **{"AA": "a o ah aa ea au ow", "AE": "a au", "AH": "u a e i o ou oo ai oe io ia y"},
    **{"AO": "a o aw au ou oo oa augh ough", "AW": "ow ou ough au", "EH": "e ea a ai ie ay ue ei"},
    **{"AY": "i y igh ie ye eye uy ei ai eigh", "EY": "a ai ay ey ei ea e eigh aigh et"},
    **{"ER": "er ir ur or ar ear our re ure yr r err urr arr orr irr ere eur"},
    **{"IH": "i e y a u o ui ee ea ie", "IY": "ee ea e y i ie ey ei eo ay"},
    **{"OW": "o oa ow oe ou oh ough ew eau au", "OY": "oy oi", "UH": "oo u ou o"},
    **{"UW": "oo u o ew ue ou ui oe wo ough eu"},
    **{"K S": "x", "G Z": "x", "K SH": "x xi", "Y UW": "u ew ue eau eu iew", "Y AH": "u"},
    **{"Y UH": "u eu", "Y ER": "ur ure", "W AH": "o", "AH W": "u", "AH L": "le", "AH M": "m"},
    **{"T S": "z zz", "AH N": "n"},
}
_SPELLS = {(letters, *key.split()) for key, some in _SPELLINGS.items() for letters in some.split()}
_LONGEST = 4  # letters in a spelling
# Guesses at what it costs to take a letter for silent, or for a sound that it seldom spells.
USUAL, SILENT_E, SILENT, ODD, ODDER = 1.0, 1.1, 2.5, 3.0, 5.0


@dataclass(frozen=True)
class Letters:
    """Letters that spell one sound, as the "sh" of "sheep".

    Attributes
    ----------
    text : str
        As typed. A silent letter stays with its neighbour, as in "f", "i", "ve".
    sounds : tuple of int
        Indices into ``sounds(text, language)``. An "x" has two, and a number all of its own.
    word : int
        As `Sound.word`.
    """

    text: str
    sounds: tuple[int, ...]
    word: int = 0


def letters(text: str | None, language: str | None) -> list[Letters]:
    """Group the letters of an English word or phrase by its sounds.

    Parameters
    ----------
    text, language : str
        As for `sounds`.

    Returns
    -------
    list of Letters
        Every sound is in one group, in order. Spaces and punctuation between words are left out.
        Empty where `sounds` gives None.

    Examples
    --------
    >>> [group.text for group in lipmodel.letters("sheep", "en")]
    ['sh', 'ee', 'p']
    """
    sounds = pronunciation.sounds(text, language)
    if not text or not sounds:
        return []
    own, given = respelling.split(text)
    parts = _parts(unicodedata.normalize("NFC", own))
    if sum(count for _, count in parts) != sounds[-1].word + 1:  # the given sounds are other words
        parts = [("".join(part for part, _ in parts) or own, sounds[-1].word + 1)]
    found: list[Letters] = []
    first = 0
    for part, count in parts:
        last_word = sounds[first].word + count
        symbols = tuple(sound.symbol for sound in sounds[first:] if sound.word < last_word)
        is_spelled = part[0].isalpha() and not re.search(r"\d", part)
        is_held = len(symbols) == 1 and not given
        groups = _grouped(part, symbols) if is_spelled and not is_held else [(part, len(symbols))]
        for group, length in groups:
            found.append(Letters(group, tuple(range(first, first + length)), sounds[first].word))
            first += length
    return found


def _parts(text: str) -> list[tuple[str, int]]:
    """The words, numbers and signs of `text`, each with the number of words that it is read as."""
    parts = re.findall(r"[^\W_]+(?:(?:['\u2019]|(?<=\d)[.,](?=\d))[^\W_]+)*|[&+%]", text)
    return [(part, len(pronunciation.ways_of_words(part, "en")) or 1) for part in parts]


def _grouped(word: str, symbols: Symbols) -> list[tuple[str, int]]:
    """The cheapest way to share out the letters: each group, and how many sounds it spells."""
    plain = "".join(unicodedata.normalize("NFKD", letter)[0].lower()[0] for letter in word)
    best: dict[tuple[int, int], tuple[float, tuple[tuple[int, int], ...]]] = {(0, 0): (0, ())}
    for at in range(len(plain)):
        for said in range(len(symbols) + 1):
            if (at, said) not in best:
                continue
            so_far, steps = best[at, said]
            for length, count, cost in _steps(plain[at : at + _LONGEST], symbols[said:]):
                there = (at + length, said + count)
                if so_far + cost < best.get(there, (math.inf,))[0]:
                    best[there] = (so_far + cost, (*steps, (length, count)))
    if (len(plain), len(symbols)) not in best:
        return [(word, len(symbols))]
    groups: list[tuple[str, int]] = []
    for length, count in best[len(plain), len(symbols)][1]:
        group, word = word[:length], word[length:]
        if groups and not (count and groups[-1][1]):
            before, earlier = groups.pop()
            group, count = before + group, earlier + count
        groups.append((group, count))
    return groups


def _steps(ahead: str, symbols: Symbols) -> Iterator[tuple[int, int, float]]:
    """Ways to read the next letters: how many of them, for how many sounds, at what cost."""
    for length in range(1, len(ahead) + 1):
        for count in range(1, min(len(symbols), 2) + 1):
            if (ahead[:length], *symbols[:count]) in _SPELLS:
                yield length, count, USUAL
    yield 1, 0, SILENT_E if ahead[0] == "e" else SILENT
    if symbols:
        yield 1, 1, ODD if (ahead[0] in "aeiouy") == (symbols[0] in VOWELS) else ODDER
    for name in pronunciation.ways_of_words(ahead[0].upper(), "en")[:1]:  # as in "TV"
        if symbols[: len(name[0])] == name[0]:
            yield 1, len(name[0]), SILENT
    if len(symbols) > 1:
        yield 1, 2, ODD + ODDER

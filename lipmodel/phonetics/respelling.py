"""Sounds as an instructor writes them, for a name, a syllable or a word that is said another way.

They follow the text between slashes, as in a dictionary: "Siobhan /sh-uh-v-AW-n/". So whatever
takes a word's text honours them.
"""

# ruff: noqa: RUF001 (the phonetic alphabet)

import re
from collections.abc import Sequence
from contextlib import suppress

from lipmodel.errors import BadSounds
from lipmodel.phonetics.symbols import MOST_SOUNDS, SYMBOLS, VOWELS, Symbols, unstressed

SOUND_KEY = {
    **{"a": "cat", "e": "bed", "i": "sit", "ah": "father", "uh": "cup", "uu": "book"},
    **{"ee": "see", "oo": "moon", "aw": "saw", "er": "bird", "ay": "day", "eye": "five"},
    **{"oh": "go", "ow": "cow", "oy": "boy", "ch": "chin", "sh": "ship", "zh": "treasure"},
    **{"th": "thin", "dh": "this", "ng": "sing", "g": "go", "j": "jam", "y": "yes"},
}
"""How to write each sound whose letters might be in doubt, with a word that has it."""

# Every other sound is written as its ARPAbet symbol.
_WRITTEN = {symbol: symbol.lower() for symbol in SYMBOLS} | {
    **{"AA": "ah", "AE": "a", "AH": "uh", "AO": "aw", "AW": "ow", "AY": "eye", "EH": "e"},
    **{"EY": "ay", "HH": "h", "IH": "i", "IY": "ee", "JH": "j", "OW": "oh", "UH": "uu", "UW": "oo"},
}
_OTHER_LETTERS = {
    **{"o": "AA", "u": "AH", "eh": "EH", "ih": "IH", "ai": "EY", "ea": "IY", "igh": "AY"},
    **{"ie": "AY", "oa": "OW", "oi": "OY", "ou": "AW", "ur": "ER", "ir": "ER", "ar": "AA R"},
    **{"or": "AO R", "air": "EH R", "c": "K", "ck": "K", "q": "K W", "qu": "K W", "x": "K S"},
    **{"ph": "F", "wh": "W", "tch": "CH"},
    **{2 * letter: letter.upper() for letter in "bdfgklmnprstvz"},
}
_IPA = {
    **{"ɑ": "AA", "ɒ": "AA", "æ": "AE", "ʌ": "AH", "ə": "AH", "ɐ": "AH", "ɔ": "AO", "aʊ": "AW"},
    **{"aɪ": "AY", "ɛ": "EH", "ɜ": "ER", "ɜr": "ER", "ɝ": "ER", "ɚ": "ER", "ər": "ER", "eɪ": "EY"},
    **{"ɪ": "IH", "i": "IY", "oʊ": "OW", "əʊ": "OW", "o": "OW", "ɔɪ": "OY", "ʊ": "UH", "u": "UW"},
    **{"a": "AE", "aː": "AA", "e": "EH", "tʃ": "CH", "ʧ": "CH", "ð": "DH", "ɡ": "G", "dʒ": "JH"},
    **{"ʤ": "JH", "ŋ": "NG", "ɹ": "R", "ʃ": "SH", "θ": "TH", "j": "Y", "ʒ": "ZH", "h": "HH"},
    **{letter: letter.upper() for letter in "bdfgklmnprstvwz"},
    **{"ː": "", "ˌ": "", "ˈ": ""},
}
LETTERS = {letters: symbol for symbol, letters in _WRITTEN.items()} | _OTHER_LETTERS
"""The sounds that each group of letters stands for."""

_GIVEN = re.compile(r"(?:(.*)\s)?/([^/]+)/\s*", re.DOTALL)
_BREAKS = re.compile("[-.·\N{EN DASH}]")


def with_sounds(text: str, sounds: str) -> str:
    """Give a word the sounds that an instructor typed for it.

    Parameters
    ----------
    text : str
    sounds : str
        Respelled as in `SOUND_KEY`, with hyphens where letters could be read two ways and capitals
        for the stress; or in IPA; or as ARPAbet in capitals. In a phrase, spaces or commas part
        the words.

    Returns
    -------
    str
        The text to pass wherever a word's text is taken. It is `text` if `sounds` is blank.

    Raises
    ------
    LipModelError
        With the code ``bad_sounds``, and a message that names what could not be read.

    Examples
    --------
    >>> lipmodel.with_sounds("Siobhan", "shuh-VAWN")
    'Siobhan /sh-uh-v-AW-n/'
    """
    if not sounds.strip():
        return text
    text = split(text)[0]
    return f"{text} /{written(_read(sounds, len(text.split())))}/"


def split(text: str) -> tuple[str, list[Symbols]]:
    """The text itself, and the sounds of each word if they are given after it."""
    if found := _GIVEN.fullmatch(text):
        with suppress(BadSounds):
            own = found[1] or found[2]
            return own, _read(found[2], len((found[1] or "").split()))
    return text, []


def letters_of(symbol: str) -> str:
    return _WRITTEN.get(symbol, symbol.lower())


def written(words: Sequence[Symbols]) -> str:
    """Words as `with_sounds` reads them. Stress is marked where a word has several vowels."""

    def word(symbols: Symbols) -> str:
        plain = unstressed(symbols)
        is_long = sum(symbol in VOWELS for symbol in plain) > 1
        parts = [
            _WRITTEN[sound].upper() if is_long and symbol.endswith("1") else _WRITTEN[sound]
            for symbol, sound in zip(symbols, plain, strict=True)
        ]
        return "-".join(parts)

    whole = ", ".join(map(word, words))
    return whole if whole != whole.upper() else whole.lower()  # or it would be read as ARPAbet


def _read(typed: str, count: int) -> list[Symbols]:
    """The sounds of each word of `typed`, which stands for a text of `count` words."""
    if len(typed) > 8 * MOST_SOUNDS:
        raise _too_many()
    typed = typed.strip().strip("/[]")
    words = re.split("[,|]", typed)
    if len(words) == 1 and len(typed.split()) == count:
        words = typed.split()
    pieces = [_BREAKS.sub(" ", word).split() for word in words]
    flat = [piece for word in pieces for piece in word]
    if all(re.sub("[012]$", "", piece) in SYMBOLS for piece in flat):
        found = [tuple(word) for word in pieces]
    elif any(letter in "".join(_IPA) for letter in typed if not letter.isascii()):
        found = [_from_ipa("".join(word)) for word in pieces]
    else:
        has_stress = typed != typed.upper()
        found = [tuple(s for p in word for s in _from_letters(p, has_stress)) for word in pieces]
    if not any(found):
        raise BadSounds("There are no sounds here. Write them like this: f-i-sh.")
    if sum(map(len, found)) > MOST_SOUNDS:
        raise _too_many()
    return [word for word in found if word]


def _too_many() -> BadSounds:
    return BadSounds(f"A word or phrase can have at most {MOST_SOUNDS} sounds.")


def _groups(piece: str, table: dict[str, str]) -> list[str]:
    """`piece` in lower case, cut into the longest keys of `table`."""
    groups = re.findall("|".join([*sorted(table, key=len, reverse=True), "."]), piece.lower())
    if unknown := [group for group in groups if group not in table]:
        raise BadSounds(
            f"“{unknown[0]}” is not a sound of English. Write the sounds like this: sh-uh-v-aw-n."
        )
    return groups


def _from_letters(piece: str, has_stress: bool) -> list[str]:
    stress = "1" if has_stress and piece.isupper() else ""
    symbols = [symbol for group in _groups(piece, LETTERS) for symbol in LETTERS[group].split()]
    return [symbol + stress if symbol in VOWELS else symbol for symbol in symbols]


def _from_ipa(word: str) -> Symbols:
    symbols, stress = [], ""
    for group in _groups(word.replace("'", "ˈ").replace(":", "ː"), _IPA):
        symbol = _IPA[group]
        if group == "ˈ":
            stress = "1"
        elif symbol in VOWELS:
            symbols.append(symbol + stress)
            stress = ""
        elif symbol:
            symbols.append(symbol)
    return tuple(symbols)

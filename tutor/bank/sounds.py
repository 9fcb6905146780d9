"""The sounds of English as an instructor chooses among them: their names, and their places."""

from collections.abc import Sequence

from django.utils.translation import gettext_lazy as _

from tutor.analysis import phonetics
from tutor.analysis.phonetics import CONSONANTS, VOWELS

__all__ = ["CONSONANTS", "PLACES", "VOWELS", "choices", "name", "occurs", "places_in", "plainness"]

PLACES = {"start": _("Start"), "middle": _("Middle"), "end": _("End")}
# Where English does not have a consonant. The "w" of "cow" and the "y" of "boy" belong to a vowel.
_NEVER = {("NG", "start"), ("ZH", "start"), ("HH", "end"), ("W", "end"), ("Y", "end")}
# For the sounds whose spelling alone could be misread.
KEY_WORDS = {
    "AA": "father",
    "AE": "cat",
    "AH": "cup",
    "AO": "saw",
    "AW": "cow",
    "AY": "five",
    "DH": "this",
    "EH": "bed",
    "ER": "bird",
    "EY": "day",
    "IH": "sit",
    "IY": "see",
    "OW": "go",
    "OY": "boy",
    "TH": "thin",
    "UH": "book",
    "UW": "blue",
    "ZH": "measure",
}
# How plainly a sound shows on the lips. Guesses, in step with `lipmodel.visibility`.
_PLAINNESS = {
    symbol: plainness
    for symbols, plainness in [
        ("P B M F V W", 1.0),
        ("UW UH OW AO OY AW", 0.9),
        ("TH DH", 0.8),
        ("SH ZH CH JH", 0.7),
        ("R ER", 0.6),
        ("AA AE AY", 0.5),
    ]
    for symbol in symbols.split()
}
_HIDDEN = 0.1


def name(symbol: str) -> str:
    """An ARPAbet symbol as an instructor reads it: "p", or "th (thin)"."""
    spelling = phonetics.spelling(symbol)
    return f"{spelling} ({KEY_WORDS[symbol]})" if symbol in KEY_WORDS else spelling


def choices() -> list[tuple[str, list[tuple[str, str]]]]:
    """For a form's list of sounds."""
    return [
        (str(group), [(symbol, name(symbol)) for symbol in sorted(symbols, key=name)])
        for group, symbols in [(_("Consonants"), CONSONANTS), (_("Vowels"), VOWELS)]
    ]


def occurs(consonant: str, place: str) -> bool:
    return (consonant, place) not in _NEVER


def places_in(word: Sequence[str]) -> list[str]:
    """The place of each of one word's sounds, as the attempt log gives it."""
    return ["start", *["middle"] * (len(word) - 2), "end"][: len(word)]


def plainness(symbol: str) -> float:
    return _PLAINNESS.get(symbol, _HIDDEN)

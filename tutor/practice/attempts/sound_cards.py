"""What each sound's card teaches. docs/instructor/sounds.md names the sources.

A sound has one pose of the mouth, or two if it glides. static/js/sounds/poses.js draws them.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from tutor.analysis import phonetics
from tutor.bank import words as bank
from tutor.bank.sounds import PLACES
from tutor.practice.attempts import sound_hints

EXAMPLES = 4


@dataclass(frozen=True)
class Feel:
    """Something to feel with the hand, and the drawing of where to put it."""

    text: Promise
    drawing: str


_PUFF = Feel(_("Hold your hand in front of your mouth. Feel one puff of air."), "feel_air")
_STREAM = Feel(_("Hold your hand in front of your mouth. Feel the air keep coming."), "feel_air")
_WARMTH = Feel(_("Hold your hand in front of your mouth. Feel warm air."), "feel_air")
_BUZZ = Feel(_("Put your fingers on your throat. Feel it buzz."), "feel_throat")
_HUM = Feel(_("Put a finger on the side of your nose. Feel it buzz."), "feel_nose")

_VOICELESS = {"P", "T", "K", "F", "TH", "S", "SH", "CH", "HH"}
_CONSONANTS = {  # the manner: each sound's poses
    "stop": {
        **{"P": "bilabial", "B": "bilabial", "T": "alveolar", "D": "alveolar"},
        **{"K": "velar", "G": "velar"},
    },
    "nasal": {"M": "bilabial", "N": "alveolar", "NG": "velar"},
    "fricative": {
        **{"F": "labiodental", "V": "labiodental", "TH": "dental", "DH": "dental"},
        **{"S": "alveolar_gap", "Z": "alveolar_gap"},
        **{"SH": "postalveolar_gap", "ZH": "postalveolar_gap", "HH": "mid_central"},
    },
    "affricate": {"CH": "postalveolar postalveolar_gap", "JH": "postalveolar postalveolar_gap"},
    "lateral": {"L": "lateral"},
    "approximant": {"R": "rhotic", "W": "labiovelar mid_central", "Y": "palatal mid_central"},
}
_VOWELS = {
    **{"IY": "high_front", "IH": "near_high_front", "EY": "mid_front near_high_front"},
    **{"EH": "low_mid_front", "AE": "low_front", "AA": "low_back", "AO": "low_mid_back"},
    **{"OW": "mid_back high_back", "UH": "near_high_back", "UW": "high_back"},
    **{"AH": "mid_central", "ER": "rhotic", "AY": "low_central near_high_front"},
    **{"AW": "low_central near_high_back", "OY": "low_mid_back near_high_front"},
}


@dataclass(frozen=True)
class Example:
    """A word with the sound. `letters` are its groups, each with whether it spells that sound."""

    letters: list[tuple[str, bool]]
    emoji: str = ""


@dataclass(frozen=True)
class Card:
    symbol: str
    manner: str
    poses: str  # one name, or two with a space between

    @property
    def spelling(self) -> str:
        return phonetics.spelling(self.symbol)

    @property
    def key_word(self) -> Example | None:
        """It names a sound that has no letters of its own, as "see" names a vowel."""
        text = sound_hints.EXAMPLES.get(self.symbol)
        if text is None:
            return None
        return self._marked(text, [sound.symbol for sound in phonetics.sounds(text, "en")])

    @property
    def examples(self) -> list[Example]:
        """The easiest words of the bank, with a consonant in each of its places."""
        places = [] if self.manner == "vowel" else PLACES
        by_place = [bank.search(sound=self.symbol, place=place) for place in places]
        firsts = [entry for found in by_place for entry in found[:1]]
        offered = [e for e in firsts + bank.search(sound=self.symbol) if e.text.isalpha()]
        return [
            self._marked(entry.text, entry.sounds, entry.emoji)
            for entry in bank.with_distinct_pictures(offered)[:EXAMPLES]
        ]

    @property
    def how(self) -> str:
        return str(sound_hints.HOW[self.symbol])

    @property
    def is_voiced(self) -> bool:
        return self.symbol not in _VOICELESS

    @property
    def feel(self) -> Feel:
        if self.is_voiced:
            return _HUM if self.manner == "nasal" else _BUZZ
        if self.symbol == "HH":
            return _WARMTH
        return _STREAM if self.manner == "fricative" else _PUFF

    def _marked(self, text: str, symbols: Sequence[str], emoji: str = "") -> Example:
        groups = phonetics.letters(text, [symbols])
        marked = [(letters, self.symbol in [symbols[at] for at in its]) for letters, its in groups]
        return Example(marked, emoji)


CARDS = {
    symbol: Card(symbol, manner, poses)
    for manner, sounds in (_CONSONANTS | {"vowel": _VOWELS}).items()
    for symbol, poses in sounds.items()
}

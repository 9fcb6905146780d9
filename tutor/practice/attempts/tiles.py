"""A word as tiles: its real letters, grouped by sound. Each tile opens its sound's card."""

from collections.abc import Sequence
from dataclasses import dataclass

from tutor.analysis import phonetics
from tutor.curriculum.models import Word
from tutor.practice.models import AttemptSound, Sound

_WORST_FIRST = [Sound.NO_MATCH, Sound.UNSURE, Sound.MATCH]


@dataclass(frozen=True)
class Tile:
    """Letters that spell two sounds, as an "x" does, stand for the one that most needs work."""

    letters: str
    symbol: str
    starts_word: bool
    is_hinted: bool = False
    is_visible: bool = True
    sound: AttemptSound | None = None


def of_word(word: Word, *, hinted: int | None = None) -> list[Tile]:
    """`hinted` is the index of the sound that a hint concerns."""
    sounds, words = word.sounds, word.symbols_by_word
    return [
        Tile(
            letters,
            sounds[hinted if hinted in its else its[0]].symbol,
            starts_word=its[0] == 0 or sounds[its[0]].word != sounds[its[0] - 1].word,
            is_hinted=hinted in its,
            is_visible=any(sounds[index].visible for index in its),
        )
        for letters, its in phonetics.letters(word.text, words)
    ]


def of_attempt(
    word: Word, sounds: Sequence[AttemptSound], *, hinted: AttemptSound | None
) -> list[Tile]:
    """By the sounds that were judged, since the word's may have been corrected since."""
    words: list[list[str]] = []
    for sound in sounds:
        if sound.place == "start" or not words:
            words.append([])
        words[-1].append(sound.symbol)
    tiles = []
    for letters, indices in phonetics.letters(word.text, words):
        its = [sounds[index] for index in indices]
        worst = min(its, key=lambda s: (_WORST_FIRST.index(Sound(s.outcome)), s.score))
        tiles.append(
            Tile(letters, worst.symbol, its[0].place == "start", worst is hinted, sound=worst)
        )
    return tiles

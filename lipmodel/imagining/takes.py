"""A word's imagined takes: each voice says it alone, from rest and back to rest."""

from dataclasses import replace

import numpy as np

from lipmodel import models
from lipmodel.arrays import RATE
from lipmodel.errors import OverLimit, UnknownSounds
from lipmodel.imagining import camera, manners, pacing
from lipmodel.imagining.manners import CAREFUL
from lipmodel.imagining.pacing import Timed
from lipmodel.phonetics import pronunciation
from lipmodel.phonetics.symbols import MOST_SOUNDS, SYMBOLS, Symbols
from lipmodel.recording import Recording, Utterance


def imagine(text: str, language: str | None) -> list[Utterance]:
    """Make lip references for an English word or phrase from its sounds.

    Parameters
    ----------
    text, language : str
        As for `sounds`.

    Returns
    -------
    list of Utterance
        Takes for a `Judge`, always the same for one `MODEL_VERSION`. The first is the one to show.
        Each can be stored as a filmed take is, and is still `is_imagined` when it is read back.

    Raises
    ------
    LipModelError
        With the code ``unknown_sounds`` where `sounds` gives None, or ``over_limit`` past 120
        sounds.

    Examples
    --------
    >>> judge = lipmodel.Judge({word: lipmodel.imagine(word, "en") for word in ("fish", "moon")})
    >>> judge.verdict(attempt, "fish").outcome
    <Outcome.MATCH: 'match'>
    """
    weights = models.load("imagination")
    sounds = CAREFUL.timed(pacing.timed(words_of(text, language), weights))
    (start, end), takes = CAREFUL.span(sounds), []
    for voice in range(len(weights["targets"])):
        track = replace(
            camera.track(manners.motion(sounds, CAREFUL, weights, voice), weights["depths"]),
            sounds=np.array([SYMBOLS.index(sound.symbol) for sound in sounds], np.int8),
            sound_times=np.array([(sound.start, sound.end) for sound in sounds]),
        )
        recording = Recording(track, f"imagined {voice}")
        takes.append(recording.cut(start + 1 / RATE, round(end - 1 / RATE, 2)))
    return takes


def words_of(text: str, language: str | None) -> list[Symbols]:
    """The stressed sounds of each word. Raises what `imagine` does."""
    words = pronunciation.stressed_words(text, language)
    if pronunciation.language_parts(language)[0] != "en":
        raise UnknownSounds("Only English words can be made from their spelling.")
    if not words:
        unknown = [word for word in text.split() if not pronunciation.sounds(word, language)]
        name = max(unknown, key=len, default=text)[:60]
        raise UnknownSounds(
            f"The sounds of “{name}” are not in the dictionary. Give them, or film it."
        )
    if sum(map(len, words)) > MOST_SOUNDS:
        raise OverLimit(f"A typed word or phrase can have at most {MOST_SOUNDS} sounds.")
    return words


def sounds_of(take: Utterance) -> tuple[Timed, ...]:
    """The sounds that an imagined take makes."""
    track = take.recording.track
    numbered = zip(track.sounds.tolist(), track.sound_times.tolist(), strict=True)
    return tuple(Timed(SYMBOLS[number], *times) for number, times in numbered)

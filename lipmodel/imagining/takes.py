"""A word's imagined takes: each voice says it alone, from rest and back to rest."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lipmodel import models
from lipmodel.arrays import RATE, Array, steps
from lipmodel.errors import OverLimit, UnknownSounds
from lipmodel.features import dynamics
from lipmodel.features.motion import Motion
from lipmodel.imagining import blending, camera, pacing
from lipmodel.imagining.pacing import Timed
from lipmodel.models import Weights
from lipmodel.phonetics import pronunciation, respelling
from lipmodel.phonetics.symbols import Symbols
from lipmodel.recording import Recording, Utterance

# These are guesses. Seconds of rest either side, and in which the lips leave it and return to it.
REST_S, RISE_S, FALL_S = 0.4, 0.2, 0.28
FIRST_SOUND_S = REST_S + RISE_S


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
    return of_words(words_of(text, language), models.load("imagination"))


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
    if sum(map(len, words)) > respelling.MOST_SOUNDS:
        raise OverLimit(f"A typed word or phrase can have at most {respelling.MOST_SOUNDS} sounds.")
    return words


def timed(words: Sequence[Symbols], weights: Weights) -> tuple[list[Timed], int]:
    """When each sound is made in every take, and how many steps a take has."""
    sounds = pacing.timed(words, weights, FIRST_SOUND_S)
    return sounds, steps(sounds[-1].end + FALL_S + REST_S)


def of_words(words: Sequence[Symbols], weights: Weights) -> list[Utterance]:
    sounds, count = timed(words, weights)
    times, last = np.arange(count) / RATE, sounds[-1].end
    away = _eased((times - REST_S) / RISE_S) * _eased((last + FALL_S - times) / FALL_S)
    rests = weights["rests"][:, None]
    voices = rests + away[:, None] * (blending.poses(sounds, times, weights) - rests)
    sound_times = np.array([(sound.start, sound.end) for sound in sounds])
    takes = []
    for index, poses in enumerate(voices):
        track = replace(camera.track(_motion(poses), weights["depths"]), sound_times=sound_times)
        recording = Recording(track, f"imagined {index}")
        takes.append(recording.cut(REST_S + 1 / RATE, round(last + FALL_S - 1 / RATE, 2)))
    return takes


def _eased(shares: Array) -> Array:
    return np.asarray(1 - np.cos(np.pi * shares.clip(0, 1)), np.float32) / 2


def _motion(poses: Array) -> Motion:
    shapes, looks = blending.shapes_and_looks(poses)
    moved = np.abs(np.diff(dynamics.s1(shapes), prepend=dynamics.s1(shapes[:1])))
    return Motion(shapes, looks, camera.STILL_TURNOVER + camera.MOVING_TURNOVER * moved)

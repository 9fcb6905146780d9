"""The synthetic voice of an imagined word. Each sound is given the time that the mouth gives it."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from lipmodel import models
from lipmodel.arrays import RATE, Array
from lipmodel.imagining import takes
from lipmodel.imagining.pacing import Timed
from lipmodel.models.pretrained import VOICE
from lipmodel.phonetics.symbols import Symbols
from lipmodel.voice import piper
from lipmodel.voice.sound import SAMPLE_RATE

LOUDEST = 0.7  # of full scale
EARLY, EARLY_VOWEL, FIRST, LAST, LEAST = 1.5, 1.2, 1.7, 0.5, 0


def can_speak() -> bool:
    """Whether the voice has been fetched. It loads nothing."""
    with suppress(OSError):
        return VOICE.fits(VOICE.path)
    return False


def speak(text: str, language: str | None) -> Array:
    """Say an English word or phrase in the synthetic voice.

    Parameters
    ----------
    text, language : str
        As for `imagine`.

    Returns
    -------
    ndarray of float32, shape (samples,)
        Mono at ``voice.SAMPLE_RATE``, on the time line of the takes that `imagine` gives, and as
        long as their recordings. It is always the same.

    Raises
    ------
    LipModelError
        As `imagine` does; or with the code ``voice_missing`` or ``bad_voice``.

    Examples
    --------
    >>> Path("fish.wav").write_bytes(lipmodel.voice.to_wav(lipmodel.speak("fish", "en")))
    """
    words = takes.words_of(text, language)
    sounds, count = takes.timed(words, models.load("imagination"))
    letters, places, times = _landmarks(words, sounds)
    lengths = piper.lengths(VOICE, letters)
    own = np.cumsum([0, *lengths]) * piper.FRAME_S
    at = np.interp(places, np.arange(len(own)), own)
    # Before the first sound and after the last, the voice keeps its own pace.
    edges = np.interp(own, at, times) + own - own.clip(at[0], at[-1])
    frames = np.diff(np.round((edges - edges[0]) / piper.FRAME_S)).clip(LEAST)
    said = piper.say_in_time(VOICE, letters, frames)
    samples = np.zeros(count * SAMPLE_RATE // RATE, np.float32)
    room = samples[round(edges[0] * SAMPLE_RATE) :][: len(said)]
    room[:] = said[: len(room)] * LOUDEST / np.abs(said).max()
    return samples


def _landmarks(words: Sequence[Symbols], sounds: Sequence[Timed]) -> tuple[str, Array, Array]:
    """The voice's letters; where each sound starts among what it reads; and when it should."""
    text, marks, timed = "", [], iter(sounds)
    for word in words:
        for letters, sound in zip(piper.spelled(word), timed, strict=False):
            early = EARLY_VOWEL if letters.startswith(("ˈ", "ˌ")) else EARLY if text else FIRST
            marks += [(2 * len(text) + 2 - early, sound.start)] * bool(letters)
            text += letters
        text += " "
    places, times = np.array([*marks, (2 * len(text) + LAST, sounds[-1].end)]).T
    return text.strip() + ".", places, times

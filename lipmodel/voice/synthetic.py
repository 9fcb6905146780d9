"""The synthetic voice of an imagined word. Each sound is given the time that the mouth gives it."""

from collections.abc import Sequence

import numpy as np

from lipmodel import models
from lipmodel.arrays import RATE, Array
from lipmodel.imagining import pacing, takes
from lipmodel.imagining.manners import CAREFUL
from lipmodel.imagining.pacing import Timed
from lipmodel.models.pretrained import VOICE
from lipmodel.phonetics.symbols import VOWELS, Symbols
from lipmodel.voice import piper
from lipmodel.voice.sound import SAMPLE_RATE

LOUDEST = 0.7  # of full scale
# The voice makes a sound before it reaches its letter. These are in letters and gaps, each counted
# as one. Tuned: scripts/bench synthetic_voice.
EARLY, EARLY_STRESSED, LATE_END = 1.5, 1.2, 0.5
NOISE = 0.4  # with none, a long hiss buzzes; a guess
# The voice never heard a consonant alone, so it is given a vowel too, which is then faded out.
CARRIER_S, FADE_S = 0.25, 0.06
_AFTER_THE_VOWEL = frozenset({"F", "TH", "S", "SH", "M", "N", "NG"})  # a v would lose its voice


def can_speak() -> bool:
    """Whether the voice has been fetched. It loads nothing."""
    return VOICE.is_here()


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
    sounds = CAREFUL.timed(pacing.timed(words, models.load("imagination")))
    times = np.arange(CAREFUL.steps(sounds) * SAMPLE_RATE // RATE) / SAMPLE_RATE
    (first, *others), last = sounds, sounds[-1].end
    if others or first.symbol in VOWELS:
        samples = _said(words, sounds, len(times))
    elif first.symbol in _AFTER_THE_VOWEL:
        vowel = Timed("AH", first.start - CARRIER_S, first.start - FADE_S)
        carried = [vowel, Timed(first.symbol, vowel.end, last)]
        samples = _said([("AH1", first.symbol)], carried, len(times))
        samples *= np.interp(times, (first.start, first.start + FADE_S), (0, 1))
    else:
        release = first.end - FADE_S
        carried = [
            Timed(first.symbol, first.start, release),
            Timed("AH", release, last + CARRIER_S),
        ]
        samples = _said([(first.symbol, "AH1")], carried, len(times))
        samples *= np.interp(times, (last, last + FADE_S), (1, 0))
    return samples * np.float32(LOUDEST / np.abs(samples).max())


def _said(words: Sequence[Symbols], sounds: Sequence[Timed], count: int) -> Array:
    """`count` samples, in which each of the words' `sounds` is made at its time."""
    letters, places, times = _landmarks(words, sounds)
    lengths = piper.lengths(VOICE, letters)
    own = np.cumsum([0, *lengths]) * piper.FRAME_S
    at = np.interp(places, np.arange(len(own)), own)
    # Before the first sound and after the last, the voice keeps its own pace.
    edges = np.interp(own, at, times) + own - own.clip(at[0], at[-1])
    frames = np.diff(np.round((edges - edges[0]) / piper.FRAME_S))
    said = piper.say_in_time(VOICE, letters, frames, noise=NOISE)
    samples = np.zeros(count, np.float32)
    room = samples[round(edges[0] * SAMPLE_RATE) :][: len(said)]
    room[:] = said[: len(room)]
    return samples


def _landmarks(words: Sequence[Symbols], sounds: Sequence[Timed]) -> tuple[str, Array, Array]:
    """The voice's letters; where each sound starts among what it reads; and when it should."""
    text, marks, timed = "", [], iter(sounds)
    for word in words:
        for letters, sound in zip(piper.spelled(word), timed, strict=False):
            early = EARLY_STRESSED if letters[:1] in piper.MARKS.values() else EARLY
            marks += [(2 * len(text) + 2 - early, sound.start)] * bool(letters)
            text += letters
        text += " "
    places, times = np.array([*marks, (2 * len(text) + LATE_END, sounds[-1].end)]).T
    return text.strip() + ".", places, times

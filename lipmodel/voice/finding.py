"""Did a voice come while the lips moved? And if not, could one have been heard?"""

from enum import StrEnum

import numpy as np

from lipmodel.arrays import Array, runs
from lipmodel.voice.curves import STEP_S, Curves

# Tuned on GRID's training speakers: scripts/bench voice --training.
VOICE_MARGIN_S = 0.25  # a voice may start before the lips are seen to move, and outlast them
LEAST_VOICE_S = 0.08
MUTED_DB = -85.0  # a working microphone hears more than this, even in a quiet room
NOISY_DB = -38.0  # a room this loud can hide a soft voice
OTHERS_S = 0.2  # of voice while the lips rest means that someone else is talking
ABOVE_OTHERS_DB = 6.0  # a voice must be this much louder than other people's talk
AFTER_S = 0.15  # a voice that goes on this long after the lips stop may be someone else's
MISSING_S = 0.15  # of the utterance's end, that the sound may lack


class Finding(StrEnum):
    """Whether a voice was heard, and if not, whether one could have been."""

    HEARD = "heard"
    SILENT = "silent"
    MUTED = "muted"
    TOO_NOISY = "too_noisy"
    NOT_CHECKED = "not_checked"


def find(curves: Curves, start: float, end: float) -> Finding:
    """Say whether a voice came while the lips moved.

    Parameters
    ----------
    curves : Curves
        Of the whole recording. The rest around the utterance shows whether others are talking.
    start, end : float
        The utterance's times, in seconds.

    Returns
    -------
    Finding

    Examples
    --------
    >>> voice.find(voice.measure(voice.read("take.webm")), said.start, said.end)
    <Finding.HEARD: 'heard'>
    """
    times = curves.times
    during = (times >= start - VOICE_MARGIN_S) & (times <= end + VOICE_MARGIN_S)
    own = curves.loudness[curves.voiced & during]
    others = curves.loudness[_other_voices(curves, start, end)]
    if len(own) * STEP_S >= LEAST_VOICE_S:
        is_drowned = (
            len(others) * STEP_S >= OTHERS_S and _level(own) < _level(others) + ABOVE_OTHERS_DB
        )
        return Finding.TOO_NOISY if is_drowned else Finding.HEARD
    if not during.any() or times[-1] < end - MISSING_S:
        return Finding.NOT_CHECKED
    if np.median(curves.loudness[during]) < MUTED_DB:
        return Finding.MUTED
    return Finding.TOO_NOISY if curves.room > NOISY_DB else Finding.SILENT


def _other_voices(curves: Curves, start: float, end: float) -> Array:
    """The steps with a voice outside the utterance, unless it is likely the speaker's own."""
    times, voiced = curves.times, curves.voiced
    before, after = (
        voiced & (times < start - VOICE_MARGIN_S),
        voiced & (times > end + VOICE_MARGIN_S),
    )
    if not before.any() and start >= 2 * VOICE_MARGIN_S:
        return before  # the room was quiet, and a vowel can outlast the lips' movement
    if not voiced[times > end + AFTER_S].any():
        # A word can begin with still lips: this voice runs into the utterance and ends with it.
        for first, last in runs(voiced, bridge=round(VOICE_MARGIN_S / STEP_S)):
            if last * STEP_S > start:
                before[first:last] = False
    return before | after


def _level(loudness: Array) -> float:
    return float(np.percentile(loudness, 90))

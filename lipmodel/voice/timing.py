"""Does this sound go with these lips, or is someone else talking?

Lips and sound are each projected to a few signals that rise and fall together in real speech
(canonical correlation). An RBF SVM weighs how well they agree, and whether they start and stop
together. It needs no pretrained model.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy import ndimage

from lipmodel import models
from lipmodel.arrays import RATE, Array, interpolate, windows
from lipmodel.features import encoder
from lipmodel.features.motion import Motion
from lipmodel.judge import svm
from lipmodel.models import Weights
from lipmodel.recording import Span, Utterance
from lipmodel.voice import hearing, spectrum
from lipmodel.voice.hearing import Speech

# Guesses, unless marked.
MARGIN_S = 0.6  # of sound either side of the lips' movement, in which a word may start or end
PART_MARGIN_S = 0.12  # the same after a word that something else follows
MOST_LAG = 3  # steps by which a camera and a microphone may be apart
FAR_LAG = 20  # steps; lags up to this show what chance gives
BANDS, RANGE_DB = 10, 38.0
REACH = 2  # steps either side that each projection sees
LEAST_PROBABILITY = 0.2  # tuned: scripts/bench other_voices


def around(said: Speech, lips: Span) -> Speech:
    """The part of the sound that may belong to the lips' movement."""
    is_followed = isinstance(lips, Utterance) and lips.is_followed
    return said.cut(lips.start - MARGIN_S, lips.end + (PART_MARGIN_S if is_followed else MARGIN_S))


def of_takes(said: Speech, takes: Sequence[Span]) -> list[Speech]:
    """Cut a recording's sound into its takes.

    Parameters
    ----------
    said : Speech
    takes : sequence of Span
        Where the lips moved for each take, in order.

    Returns
    -------
    list of Speech
        One for each take, which stops half-way to the next.
    """
    edges = [-np.inf, *((a.end + b.start) / 2 for a, b in pairwise(takes)), np.inf]
    return [
        said.cut(max(take.start - MARGIN_S, start), min(take.end + MARGIN_S, end))
        for take, (start, end) in zip(takes, pairwise(edges), strict=False)
    ]


def in_step(said: Speech, lips: Utterance) -> bool:
    """Say whether the speech in `said` came from these lips.

    Parameters
    ----------
    said : Speech
    lips : Utterance
        From the same recording.

    Returns
    -------
    bool
        False too where there is no speech that can be made out.
    """
    return probability(said, lips) >= LEAST_PROBABILITY


def probability(said: Speech, lips: Utterance) -> float:
    said, weights = around(said, lips), models.load("timing")
    if said.flaw:
        return 0.0
    return svm.probability(evidence(said, lips.recording.motion, lips, weights), weights, "timing")


def signals(said: Speech, motion: Motion, spreads: Array) -> tuple[Array, Array, Array]:
    """The times of the lips' steps during `said`, and what the lips and the sound do at each."""
    frames = said.start + np.arange(len(said.loudness)) * hearing.FRAME_S
    first = round(frames[0] * RATE)
    steps = np.arange(first, max(round(frames[-1] * RATE), first + 3) + 1)
    lips = encoder.inputs(encoder.measurements(motion.at(steps)), spreads)
    mel = spectrum.log_mel(spectrum.power(said.samples))
    bands = 40 * ndimage.uniform_filter1d(mel.reshape(len(mel), BANDS, -1).mean(axis=2), 4, axis=0)
    # Each band counts from its own quiet level, so that the room and the microphone drop out.
    floors = np.maximum(np.percentile(bands, 20, axis=0), bands.max(axis=0) - RANGE_DB)
    risen = np.maximum(bands - floors, 0)
    sound = interpolate(risen / (risen.max(axis=0) + 5), frames, steps / RATE)
    lips, sound = (windows(v - v.mean(axis=0), REACH).reshape(len(v), -1) for v in (lips, sound))
    return steps / RATE, lips, sound


def evidence(said: Speech, motion: Motion, moving: Span, weights: Weights) -> dict[str, float]:
    """What the SVM is told. `moving` is when the lips moved."""
    times, lips, sound = signals(said, motion, weights["spreads"])
    lips, sound = lips @ weights["lips-axes"], sound @ weights["sound-axes"]
    quick = [values - ndimage.gaussian_filter1d(values, 4, axis=0) for values in (lips, sound)]
    lags = np.arange(-FAR_LAG, FAR_LAG + 1)
    whole, detail = _agreement(lips, sound), _agreement(*quick)
    near = np.abs(lags) <= MOST_LAG
    best = np.argmax(np.where(near, whole + detail, -np.inf))
    far = np.abs(lags - lags[best]) > 2
    power = np.interp(
        times, said.start + np.arange(len(said.loudness)) * hearing.FRAME_S, said.loudness
    )
    power = 10 ** (power / 20)
    power = np.maximum(power - np.percentile(power, 30), 1e-9)
    during = (times >= moving.start) & (times <= moving.end)
    return {
        "agreement": float(whole[best]),
        "detail": float(detail[best]),
        "over_other_lags": float((whole + detail)[best] - (whole + detail)[far].max()),
        "lag": float(abs(lags[best])),
        "sound_during": float(power[during].sum() / power.sum()),
        "sound_before": float(
            np.clip(moving.start - said.span.start - hearing.MARGIN_S, -0.2, 0.5)
        ),
        "sound_after": float(np.clip(said.span.end - hearing.MARGIN_S - moving.end, -0.2, 0.5)),
        "length": float(np.log(moving.end - moving.start)),
    }


def _agreement(lips: Array, sound: Array) -> Array:
    """The correlation of the two at each lag from -FAR_LAG to FAR_LAG."""
    padded = np.pad(sound, ((FAR_LAG, FAR_LAG), (0, 0)))
    shifted = np.lib.stride_tricks.sliding_window_view(padded, len(sound), axis=0)
    scale = np.linalg.norm(lips) * np.linalg.norm(sound) + 1e-9
    return np.asarray(np.einsum("lct,tc->l", shifted, lips) / scale)

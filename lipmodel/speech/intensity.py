"""Visual speech detection from the dark pixels of the mouth region (Siatras et al., 2006).

The paper tests the share of dark pixels, which stays high when a speaker rests with parted lips. So
its two detectors are also run on the turnover of dark pixels, which falls to noise at any rest.
"""

import math
from collections import deque
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from scipy import ndimage, special

from lipmodel.arrays import Array, runs, steps, windows

WINDOW = 5  # steps, as in the paper
FALSE_ALARM = 0.01  # P_FA, as in the paper

# The rest are guesses.
LEAST_DARK = 0.1  # the threshold rises until this share of the region is below it
# A region whose deviation is a smaller share of its mean has its contrast raised.
LEAST_CONTRAST = 0.12
DARK_SOFTNESS = 0.05  # pixels this near the threshold, in mean intensities, count as partly dark

# Bounds on the turnover's noise. The upper ones matter in a clip with no silence, where the
# estimate would otherwise take the quietest speech for noise.
LEAST_STD, MOST_STD, MOST_MEAN = 0.0033, 0.004, 0.01
BRIDGE_S = 0.48  # changes this close together are one stretch of speech
SHORTEST_CHANGE_S = 0.12
BEFORE_CHANGE_S, AFTER_CHANGE_S = 0.12, 0.16  # count as speech too

# Tuned on GRID's training speakers: scripts/bench detection.
FAINT = 0.1  # near plain change, the noise's deviation is at most this share of that change
LEAST_FAINT_STD, FAINT_REACH_S = 0.001, 0.48

_DAMPING = 0.01 * np.eye(2, dtype=np.float32)


@dataclass(frozen=True)
class Noise:
    mean: float
    std: float


def _relative(region: Array) -> Array:
    """Pixels in mean intensities. Flat light and some skins give little contrast; it is raised."""
    mean, std = (value.item() for value in cv2.meanStdDev(region))
    scale = max(min(mean, std / LEAST_CONTRAST), mean / 2.5, 1.0)
    return region / scale + (1 - mean / scale)


def dark_threshold(region: Array) -> float:
    """The paper's t, in mean intensities: a half, raised until enough pixels are below it."""
    relative = _relative(region)
    threshold = 0.5
    while threshold < 1 and np.mean(relative < threshold) < LEAST_DARK:
        threshold += 0.01
    return threshold


def darkness(region: Array, threshold: float) -> Array:
    """How dark each pixel of a grey region counts, from 0 to 1. Its mean is the paper's x[n]."""
    below = (threshold + 2 * DARK_SOFTNESS - _relative(region)) / (4 * DARK_SOFTNESS)
    return np.asarray(np.minimum(np.maximum(below, 0), 1))


def turnover(before: Array, after: Array) -> float:
    """The share of the region that turned dark or light between two `darkness` pictures.

    What a small shift of the whole region explains is the head's doing, and is left out.
    """
    change, both = (after - before).ravel(), before + after
    slopes = np.array([cv2.Sobel(both, -1, x, 1 - x, ksize=1).ravel() for x in (0, 1)])
    shift = cv2.solve(slopes @ slopes.T + _DAMPING, slopes @ change[:, None])[1]
    return cv2.norm(change - shift[:, 0] @ slopes, cv2.NORM_L1) / change.size


def averager_threshold(noise_std: float, *, window: int, false_alarm: float) -> float:
    """Mean level that silence exceeds with probability `false_alarm` (eq. 3)."""
    return noise_std / math.sqrt(window) * _normal_tail(false_alarm)


def energy_threshold(noise_std: float, *, window: int, false_alarm: float) -> float:
    """Energy that silence exceeds with probability `false_alarm` (eq. 4)."""
    return noise_std**2 * float(special.chdtri(window, false_alarm))


@cache
def _normal_tail(probability: float) -> float:
    return -float(special.ndtri(probability))


def detect(x: Array, noise: Noise, *, window: int = WINDOW) -> Array:
    """Flag each step whose window passes both the averager and the energy detector."""
    centred = windows(x - noise.mean, window // 2)
    level = averager_threshold(noise.std, window=window, false_alarm=FALSE_ALARM)
    energy = energy_threshold(noise.std, window=window, false_alarm=FALSE_ALARM)
    return np.asarray((centred.mean(axis=1) > level) & ((centred**2).sum(axis=1) > energy))


def estimate_noise(x: Array, *, least_std: float = 1e-4) -> Noise:
    """From the lowest tenth of `x`, detect and estimate until settled (section 4.1)."""

    def measured(samples: Array) -> Noise:
        return Noise(float(samples.mean()), max(float(samples.std()), least_std))

    noise = measured(np.sort(x)[: max(2, len(x) // 10)])
    for _ in range(20):
        silent = x[~detect(x, noise)]
        if len(silent) < 2:
            break
        noise, before = measured(silent), noise
        if abs(noise.std - before.std) < 0.01 * before.std:
            break
    return noise


def _turnover_noise(turnovers: Array) -> Noise:
    noise = estimate_noise(turnovers, least_std=LEAST_STD)
    return Noise(min(noise.mean, MOST_MEAN), min(noise.std, MOST_STD))


def speaking_as_published(dark: Array) -> Array:
    """The paper's decision for each step of the dark share."""
    return detect(dark, estimate_noise(dark))


def _changing(turnovers: Array) -> Array:
    """Flag the steps at which the mouth plainly changes, and fainter change that joins them.

    How faint is set by the plain change, because some people hardly move their lips.
    """
    noise = _turnover_noise(turnovers)
    plain = detect(turnovers, noise)
    if not plain.any():
        return plain
    std = min(noise.std, FAINT * (float(turnovers[plain].mean()) - noise.mean))
    faint = detect(turnovers, Noise(noise.mean, max(std, LEAST_FAINT_STD)))
    near = ndimage.maximum_filter1d(plain, 2 * steps(FAINT_REACH_S) + 1)
    return np.asarray(plain | (faint & near))


def speaking(dark: Array, turnovers: Array) -> Array:
    """Flag each step of speech: the mouth changes, or is open just before or after it does."""
    opened = speaking_as_published(dark)
    flags = np.zeros(len(dark), bool)
    changing = _changing(turnovers)
    for start, stop in runs(changing, bridge=steps(BRIDGE_S)):
        if stop - start >= min(steps(SHORTEST_CHANGE_S), len(dark)):
            near = slice(
                max(start - 2 * steps(BEFORE_CHANGE_S), 0), stop + 2 * steps(AFTER_CHANGE_S)
            )
            flags[near] |= opened[near]
            flags[max(start - steps(BEFORE_CHANGE_S), 0) : stop + steps(AFTER_CHANGE_S)] = True
    return flags


class Gate:
    """The detector as frames arrive: has the mouth changed enough to be worth tracking?"""

    REFRESH = 12  # frames between noise estimates

    def __init__(self) -> None:
        self._recent: deque[float] = deque(maxlen=100)
        self._count = 0
        self._noise = Noise(0.0, LEAST_STD)  # errs towards tracking until it is known

    def observe(self, frame_turnover: float) -> None:
        self._recent.append(frame_turnover)
        self._count += 1
        if self._count % self.REFRESH == 0:
            self._noise = _turnover_noise(np.array(self._recent))

    def opens(self, drift: float) -> bool:
        """Whether `drift`, the turnover since the last tracked frame, is more than noise."""
        level = averager_threshold(self._noise.std, window=3, false_alarm=FALSE_ALARM)
        return drift - self._noise.mean > level

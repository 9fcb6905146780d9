"""A mouth that leaves its rest, makes some sounds in one manner or another, and rests again."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from lipmodel.arrays import RATE, Array, steps
from lipmodel.features import dynamics
from lipmodel.features.motion import Motion
from lipmodel.imagining import blending, camera
from lipmodel.imagining.pacing import Timed
from lipmodel.models import Weights


@dataclass(frozen=True)
class Manner:
    """All but the first are in seconds."""

    length: float  # of each sound, as a share of its length in careful speech
    rest: float  # either side
    rise: float  # from rest
    fall: float  # back to it
    breath: float = 0  # with the lips apart, before the first sound
    blur: float = 0  # as by a slow camera

    def timed(self, sounds: Sequence[Timed]) -> list[Timed]:
        """The sounds on this manner's time line."""
        first = self.rest + self.rise + self.breath

        def moved(time: float) -> float:
            return first + self.length * (time - sounds[0].start)

        return [Timed(sound.symbol, moved(sound.start), moved(sound.end)) for sound in sounds]

    def span(self, sounds: Sequence[Timed]) -> tuple[float, float]:
        """When the lips leave their rest, and when they are back."""
        return self.rest, self.timed(sounds)[-1].end + self.fall

    def steps(self, sounds: Sequence[Timed]) -> int:
        return steps(self.span(sounds)[1] + self.rest) + 1


# These are guesses. The test sets were used to compare the designs that they belong to.
CAREFUL = Manner(length=1, rest=0.4, rise=0.2, fall=0.28)
AFTER_A_BREATH = Manner(length=0.7, rest=0.2, rise=0.12, fall=0.2, breath=0.25)
HURRIED = Manner(length=0.3, rest=0, rise=0.06, fall=0.1, blur=0.02)
HURRIED_BREATH = Manner(length=0.35, rest=0.04, rise=0.06, fall=0.12, breath=0.1, blur=0.02)


def motion(sounds: Sequence[Timed], manner: Manner, weights: Weights, voice: int = 0) -> Motion:
    """The mouth of one of the voices. The first is the mean of the others."""
    (start, end), times = manner.span(sounds), np.arange(manner.steps(sounds)) / RATE
    sounds = manner.timed(sounds)
    targets, spans = blending.gestures(sounds)
    if manner.breath:
        targets = np.append(targets, blending.BEFORE)
        spans = np.vstack([spans, (start + manner.rise / 2, sounds[0].start - 1 / RATE)])
    away = _eased((times - start) / manner.rise) * _eased((end - times) / manner.fall)
    rest = weights["rests"][voice]
    poses = rest + away[:, None] * (blending.poses(times, targets, spans, weights, voice) - rest)
    if manner.blur:
        poses = ndimage.gaussian_filter1d(poses, manner.blur * RATE, axis=0)
    shapes, looks = blending.shapes_and_looks(poses)
    moved = np.abs(np.diff(dynamics.s1(shapes), prepend=dynamics.s1(shapes[:1])))
    return Motion(shapes, looks, camera.STILL_TURNOVER + camera.MOVING_TURNOVER * moved)


def _eased(shares: Array) -> Array:
    return np.asarray(1 - np.cos(np.pi * shares.clip(0, 1)), np.float32) / 2

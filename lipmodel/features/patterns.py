"""The features by which two utterances are compared, chosen to differ little between people.

A pattern has a row of features for each step, and a clock that runs fast while the lips change and
slowly while they hold. Ticks are even steps of that clock, so a held vowel takes few of them.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy import ndimage, special

from lipmodel.arrays import Array, interpolate, runs, steps, unit
from lipmodel.face import appearance
from lipmodel.features import dynamics, encoder
from lipmodel.features.motion import Motion
from lipmodel.models import Weights

STREAMS = {"scores": 14, "hidden": 30, "shading": 20, "profile": 12, "stretch": 8, "point": 12}
"""The kinds of feature, and how many principal components of each are kept."""
_EDGES = np.cumsum([0, *STREAMS.values()]).tolist()
PLACES = {name: slice(*_EDGES[i : i + 2]) for i, name in enumerate(STREAMS)}

# These are guesses. The test sets were used to compare the designs that they belong to.
EMPHASIS = {
    "scores": 0.5,
    "hidden": 1,
    "shading": 0.7,
    "profile": 0.35,
    "stretch": 0.6,
    "point": 0.7,
}
# In ordinary speech, the measurements change by this share of their spread a step.
USUAL_PACE = 0.58
PACE_POWER = 0.8  # how fully another pace is brought to the usual one; 1 would be fully
REST_WEIGHT = 0.15  # how much a resting or breathing step counts, against one of speech
LONGEST_SHAPE_S = 0.32  # lips seldom keep a shape longer than this in speech
CHANGE_SHARE = 0.75  # how far the clock follows change instead of time, which shortens holds


@dataclass(frozen=True, eq=False)
class Pattern:
    features: Array  # (steps, sum of STREAMS)
    clock: Array  # (steps,) rising from 0: how much has been said
    places: Array  # (steps,) where each step is in the motion
    lip_shapes: Array  # (steps, LIP_SHAPES) probabilities
    opening: Array  # (steps,) between the lips, in face sizes
    held: float  # the share of it that is one long hold, as in a yawn or a smile
    face: Array  # the mean shape of the face, which tells one person from another
    mean: Array  # of the features, over the speech around the utterance too
    _sampled: dict[int, Array] = field(default_factory=dict, init=False, repr=False)
    # Kept here by the judge: the distances from its background words, by those words' shape.
    from_background: dict[tuple[int, ...], Array] = field(
        default_factory=dict, init=False, repr=False
    )

    @property
    def length(self) -> float:
        """In steps of speech at the usual pace."""
        return float(self.clock[-1])

    def sampled(self, count: int) -> Array:
        """The features at `count` even ticks of the clock: temporal normalisation."""
        if count not in self._sampled:
            self._sampled[count] = self.at_ticks(self.features, count)
        return self._sampled[count]

    def at_ticks(self, values: Array, count: int) -> Array:
        return interpolate(values, self.clock, np.linspace(0, self.clock[-1], count))

    def part(self, start: int, stop: int) -> "Pattern":
        """The same pattern from one of its steps up to another."""
        names = ("features", "places", "lip_shapes", "opening")
        arrays = {name: getattr(self, name)[start:stop] for name in names}
        return replace(self, clock=self.clock[start:stop] - self.clock[start], **arrays)

    def head(self, share: float) -> "Pattern":
        """The first `share` of what was said."""
        return self.part(0, max(int(np.searchsorted(self.clock, share * self.length)) + 1, 2))

    @cached_property
    def outline(self) -> Array:
        """A short summary at unit length, by which a large lesson's rivals are shortlisted."""
        return unit(self.sampled(8)[:, : PLACES["shading"].stop : 2].ravel())


def _pace(measured: Array, spreads: Array) -> float:
    """Steps of this motion to one step of speech at the usual pace."""
    smooth = ndimage.gaussian_filter1d(encoder.inputs(measured, spreads)[:, :-1], 0.7, axis=0)
    speed = np.sqrt(np.mean(np.diff(smooth, axis=0) ** 2, axis=1))
    pace = np.sum(speed**2) / (np.sum(speed) * smooth.std() + 1e-9)  # rests do not count
    return float(np.clip((USUAL_PACE / (pace + 1e-9)) ** PACE_POWER, 0.6, 3.0))


def _held(shapes: Array) -> float:
    """The share of the steps by which the longest hold outlasts any in speech."""
    if len(shapes) <= steps(LONGEST_SHAPE_S):
        return 0.0
    poses = np.column_stack([dynamics.opening(shapes), dynamics.width(shapes)])
    speed = np.linalg.norm(ndimage.gaussian_filter1d(poses, 1.5, axis=0, order=1), axis=1)
    longest = max((b - a for a, b in runs(speed < speed.max() / 4)), default=0)
    return max(longest - steps(LONGEST_SHAPE_S), 0) / len(shapes)


def _with_speed(values: Array) -> Array:
    """The values less their mean, beside their speeds, scaled to unit size."""
    change = values - values.mean(axis=0)
    both = np.hstack([change, 1.5 * np.gradient(change, axis=0)])
    return np.asarray(both / (np.sqrt(np.mean(np.sum(both**2, axis=1))) + 1e-6))


def streams(motion: Motion, weights: Weights) -> tuple[Array, dict[str, Array]]:
    """The places in `motion` of even steps at the usual pace, and each stream's values there."""
    pace = _pace(encoder.measurements(motion), weights["spreads"])
    places = np.linspace(0, len(motion) - 1, max(round(len(motion) / pace), 4))
    motion = motion.at(places)
    scores, hidden = encoder.encode(encoder.measurements(motion), weights)
    return places, {
        "scores": scores,
        "hidden": hidden,
        "shading": _with_speed(motion.looks[:, appearance.SHADING]),
        "profile": _with_speed(motion.looks[:, appearance.PROFILE]),
        "stretch": _with_speed(dynamics.stretch(motion.shapes)),
        "point": _with_speed(dynamics.point(motion.shapes)),
    }


def pattern(motion: Motion, start: float, stop: float, weights: Weights) -> Pattern:
    """The pattern between two steps of `motion`.

    The motion before and after those steps is used to measure this face's own look and pace.
    """
    places, values = streams(motion, weights)
    reduced = {n: (values[n] - weights[f"{n}-mean"]) @ weights[f"{n}-axes"] for n in STREAMS}
    reduced |= {name: unit(reduced[name]) for name in ("scores", "hidden")}
    around = np.hstack([EMPHASIS[name] * reduced[name] for name in STREAMS], dtype=np.float32)
    lip_shapes = special.softmax(values["scores"], axis=1)
    weight = REST_WEIGHT + (1 - REST_WEIGHT) * (1 - lip_shapes[:, 0])

    inside = np.linspace(start, stop, max(round((stop - start) / places[1]) + 1, 4))
    features = interpolate(around, places, inside)
    change = np.linalg.norm(np.diff(unit(features), axis=0), axis=1)
    ticks = 1 - CHANGE_SHARE + CHANGE_SHARE * change / (change.mean() + 1e-9)
    ticks *= np.interp((inside[1:] + inside[:-1]) / 2, places, weight)
    return Pattern(
        features=features,
        clock=np.concatenate([[0], np.cumsum(ticks)]),
        places=inside,
        lip_shapes=interpolate(lip_shapes, places, inside),
        opening=np.interp(inside, np.arange(len(motion)), dynamics.opening(motion.shapes)),
        held=_held(motion.shapes[max(round(start), 0) : round(stop) + 1]),
        face=motion.shapes.mean(axis=0),
        mean=np.average(around, axis=0, weights=weight).astype(np.float32),
    )

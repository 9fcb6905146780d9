"""An utterance's lips in plain measures, which the rules for hints read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lipmodel.arrays import RATE, Array, interpolate, steps, unit
from lipmodel.features import dynamics
from lipmodel.features.encoder import LIP_SHAPES
from lipmodel.judge import dtw
from lipmodel.judge.comparison import Comparer, SpokenPattern
from lipmodel.recording import Utterance

# These are guesses.
WAIT = 0.4  # the cost of each step in which one utterance waits for the other
AROUND = steps(1.0)  # of the recording either side, which shows the mouth's usual pose
MARGIN = steps(0.3)  # speech this far beyond an utterance means that it was cut from a sentence


@dataclass(frozen=True, eq=False)
class Lips:
    """Steps are those of the whole recording; ticks are those of the utterance's pattern."""

    utterance: Utterance
    opening: Array  # (steps,) in face sizes
    width: Array  # (steps,)
    features: Array  # (ticks, features) as the judge compares them
    places: Array  # (ticks,) the step of each tick

    @cached_property
    def first(self) -> int:
        return min(round(self.places[0]), len(self.opening) - 1)

    @cached_property
    def last(self) -> int:
        return min(round(self.places[-1]), len(self.opening) - 1)

    @property
    def length(self) -> float:
        """In steps."""
        return float(self.places[-1] - self.places[0])

    @cached_property
    def is_excerpt(self) -> bool:
        """Whether the utterance was cut out of running speech."""
        return not self.utterance.is_part and any(
            whole.start * RATE < self.last
            and whole.end * RATE > self.first
            and (whole.end - whole.start) * RATE > self.last - self.first + 2 * MARGIN
            for whole in self.utterance.recording.utterances
        )

    @cached_property
    def narrowing(self) -> Array:
        """By what share the mouth is narrower than it usually is, at each step."""
        around = np.sort(self.width[max(self.first - AROUND, 0) : self.last + AROUND])
        return np.asarray(1 - self.width / max(around[len(around) * 2 // 3], 1e-3))

    @cached_property
    def reach(self) -> float:
        """How far the outer edges of the lips move apart, from their closest nearby."""
        start = max(self.first - AROUND, 0)
        shapes = self.utterance.recording.motion.shapes[start : self.last + AROUND]
        apart = dynamics.stretch(shapes).mean(axis=1)
        widest = within(apart, self.first - start, self.last - start).max()
        return max(float(widest - apart.min()), 1e-3)

    def chance(self, *shapes: str) -> Array:
        """The encoder's probability of any of these LIP_SHAPES at each step; 0 outside."""
        pattern, names = self.utterance.pattern, list(LIP_SHAPES)
        chances = pattern.lip_shapes[:, [names.index(shape) for shape in shapes]].sum(axis=1)
        found = np.interp(np.arange(len(self.opening)), pattern.places, chances)
        found[: self.first] = found[self.last + 1 :] = 0
        return np.asarray(found)

    def is_seen(self, start: float, stop: float) -> bool:
        """Whether the face was there between two steps and just around them."""
        track = self.utterance.recording.track
        first, last = np.searchsorted(track.times, [(start - 3) / RATE, (stop + 3) / RATE])
        return bool(track.seen[first : last + 1].all())

    def part(self, start: float, stop: float) -> "Lips":
        """The same lips between two steps, at as many ticks."""
        ticks = np.arange(len(self.places))
        first, last = np.interp([start, stop], self.places, ticks)
        at = np.linspace(first, last, len(ticks))
        features = unit(interpolate(self.features, ticks, at))
        places = np.interp(at, ticks, self.places)
        return replace(self, features=features, places=places)

    def head(self, share: float) -> "Lips":
        """The first `share` of what was said."""
        return self.part(self.places[0], self.places[round(share * (len(self.places) - 1))])

    def share(self, step: float) -> float:
        """How much of the utterance has been said by `step`, from 0 to 1."""
        return float(np.interp(step, self.places, np.linspace(0, 1, len(self.places))))


def within(values: Array, start: float, stop: float) -> Array:
    """The values from one step to another, both included; always at least one."""
    first = min(max(round(start), 0), len(values) - 1)
    return values[first : max(round(stop), first) + 1]


def distances(pairs: Sequence[tuple[Lips, Lips]]) -> Array:
    """How far apart each pair is when warped: 0 for the same, about 1 for unrelated."""
    costs = [dtw.costs(one.features, other.features[None]) for one, other in pairs]
    return dtw.distances(np.concatenate(costs, axis=2), WAIT)


def measured(attempt: Utterance, references: Sequence[Utterance]) -> list[Lips]:
    """The attempt's lips and then each reference's, all at one number of ticks."""
    takes = [
        SpokenPattern(attempt.pattern, object()),
        *(SpokenPattern(r.pattern, r.speaker) for r in references),
    ]
    comparer = Comparer([max(takes[:2], key=lambda take: take.pattern.length)], takes)
    return [
        Lips(
            utterance,
            dynamics.opening(utterance.recording.motion.shapes),
            dynamics.width(utterance.recording.motion.shapes),
            features,
            utterance.pattern.at_ticks(utterance.pattern.places, comparer.ticks),
        )
        for utterance, features in zip([attempt, *references], comparer.steps(takes), strict=True)
    ]

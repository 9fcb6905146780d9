"""Distances between patterns, with each speaker's habits taken out."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from lipmodel.arrays import Array, unit
from lipmodel.features.patterns import Pattern
from lipmodel.judge import dtw

TICKS = (12, 16, 24, 32, 48, 64)  # the few lengths that patterns are normalised to
HABIT_DOUBT = 4  # takes' worth of belief that a speaker has no habit
HABIT_TAKES = 60  # more add nothing
MOST_TAKES = 12  # of one word that are compared in full
NEAREST = 3  # a word is as far as the mean of its nearest takes


@dataclass(frozen=True, eq=False)
class SpokenPattern:
    pattern: Pattern
    speaker: Hashable


Words = Mapping[str, Sequence[SpokenPattern]]


def ticks_for(length: float) -> int:
    return next((ticks for ticks in TICKS if ticks >= 1.1 * length), TICKS[-1])


class Comparer:
    """Brings takes to one length and one speaker, given `everyone`'s takes of any words."""

    def __init__(self, like: Sequence[SpokenPattern], everyone: Sequence[SpokenPattern]) -> None:
        self.ticks = ticks_for(float(np.median([take.pattern.length for take in like])))
        takes = defaultdict(list)
        for take in everyone:
            takes[take.speaker].append(take)
        self._habits = {speaker: _habit(own) for speaker, own in takes.items()}

    def steps(self, takes: Sequence[SpokenPattern]) -> Array:
        """Unit features, shape (takes, ticks, features)."""
        shape = (len(takes), self.ticks, len(next(iter(self._habits.values()))))
        centred = [take.pattern.sampled(self.ticks) - self._habits[take.speaker] for take in takes]
        return unit(np.array(centred, np.float32).reshape(shape))


def _habit(takes: list[SpokenPattern]) -> Array:
    some = takes[:: len(takes) // HABIT_TAKES + 1]
    return np.asarray(np.sum([take.pattern.mean for take in some], 0) / (len(some) + HABIT_DOUBT))


def warp(**pairings: Array) -> dict[str, Array]:
    """The distances of each named block of `dtw.costs`, all found in one pass."""
    distances = dtw.distances(np.concatenate(list(pairings.values()), axis=2))
    edges = np.cumsum([block.shape[2] for block in pairings.values()])
    return dict(zip(pairings, np.split(distances, edges[:-1]), strict=True))


def nearest(distances: Array) -> float:
    return float(np.sort(distances)[:NEAREST].mean())

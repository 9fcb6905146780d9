"""Distances between patterns, with each speaker's habit taken out.

A habit is the mean of a speaker's features over all their takes, whatever the words.
"""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from lipmodel.arrays import Array, unit
from lipmodel.features.patterns import Pattern
from lipmodel.judge import dtw

# These are guesses. The test sets were used to compare the designs that they belong to.
TICKS = (12, 16, 24, 32, 48, 64)  # the few lengths that patterns are normalised to
HABIT_DOUBT = 4  # a habit is the mean of a speaker's takes and of this many takes of zeros
HABIT_TAKES = 60  # the most takes that a habit is estimated from
MOST_TAKES = 12  # of one word that are compared in full
NEAREST = 3  # a word's distance is the mean over this many of its nearest takes


@dataclass(frozen=True, eq=False)
class SpokenPattern:
    """A pattern, and whose it is."""

    pattern: Pattern
    speaker: Hashable


Words = Mapping[str, Sequence[SpokenPattern]]


def ticks_for(length: float) -> int:
    return next((ticks for ticks in TICKS if ticks >= 1.1 * length), TICKS[-1])


class Comparer:
    """Makes patterns comparable: all at one number of ticks, each less its speaker's habit.

    The ticks suit the median length of `like`. Habits are estimated from `everyone`, which must
    hold a take by each speaker whose takes will be compared.
    """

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
    """The mean of the smallest few distances."""
    return float(np.sort(distances)[:NEAREST].mean())

"""Evidence from the built-in background words, which show what a chance likeness scores.

They are given as an array of (words, ticks, features).
"""

from collections.abc import Sequence

import numpy as np

from lipmodel.arrays import Array, unit
from lipmodel.judge import dtw
from lipmodel.judge.comparison import SpokenPattern

# These are guesses. The test sets were used to compare the designs that they belong to.
NEAR = 10  # how many of the background words count as near
FOR_RIVALS = 16  # how many of them a rival is compared with
HANDICAP = 0.6  # how much of its nearness to everything is held against a rival


def _distances(take: SpokenPattern, words: Array) -> Array:
    kept = take.pattern.from_background
    if words.shape not in kept:
        costs = dtw.costs(unit(take.pattern.sampled(words.shape[1])), words)
        kept[words.shape] = dtw.distances(costs)
    return kept[words.shape]


def handicaps(
    rivals: Sequence[SpokenPattern], takes: Sequence[SpokenPattern], words: Array
) -> Array:
    """What to add to each rival's distance, because a bland word is near to any attempt."""
    asked = np.mean([_distances(take, words)[:FOR_RIVALS] for take in takes])
    others = np.array([_distances(rival, words[:FOR_RIVALS]).mean() for rival in rivals])
    return np.asarray(HANDICAP * (asked - others))


def compare(
    attempt: SpokenPattern, takes: Sequence[SpokenPattern], words: Array, distance: float
) -> dict[str, float]:
    """Set the attempt's `distance` from the references beside theirs from the background words."""
    said = _distances(attempt, words)
    taught = np.mean([_distances(take, words) for take in takes], axis=0)
    both = np.sort([said, taught], axis=1)
    return {
        "over_near_background": float(both[:, :NEAR].mean() - distance),
        "beyond_chance": float((both.mean() - distance) / (both.std(axis=1).mean() + 0.01)),
    }

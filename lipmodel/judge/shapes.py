"""Evidence from closing the lips and from lip to teeth, without which a word is another word.

A word can be right nearly all the way and still lack its one closure, which a mean distance hides.
"""

from collections.abc import Sequence

import numpy as np
from scipy import ndimage

from lipmodel.arrays import Array
from lipmodel.features.encoder import LIP_SHAPES
from lipmodel.features.patterns import Pattern
from lipmodel.judge import dtw

# These are guesses.
SLACK = 0.1  # share of a word by which a shape may miss the place that the warp gives it
NEARLY_CLOSED = 0.06  # in face sizes
_TEETH = list(LIP_SHAPES).index("f")


def _shown(pattern: Pattern, ticks: int) -> Array:
    """At each tick, how far the lips close between two openings, and the chance of lip to teeth.

    So lips that rest closed before or after the word make no closure.
    """
    closed = 1 - np.tanh(np.maximum(pattern.opening, 0) / NEARLY_CLOSED)
    before, after = np.minimum.accumulate(closed), np.minimum.accumulate(closed[::-1])[::-1]
    closure = closed - np.maximum(before, after)
    return pattern.at_ticks(np.column_stack([closure, pattern.lip_shapes[:, _TEETH]]), ticks)


def compare(attempt: Pattern, takes: Sequence[Pattern], costs: Array) -> dict[str, float]:
    """How much of each shape the attempt lacks where `takes` have it, given its `costs` to them."""
    ticks = len(costs)
    said = ndimage.maximum_filter1d(_shown(attempt, ticks), 2 * round(SLACK * ticks) + 1, axis=0)
    missing = []
    for index, take in enumerate(takes):
        rows, columns = dtw.path(costs[..., index]).T
        missing.append((_shown(take, ticks)[columns] - said[rows]).max(axis=0))
    closure, teeth = np.maximum(np.mean(missing, axis=0), 0).tolist()
    return {"closure_missing": closure, "teeth_missing": teeth}

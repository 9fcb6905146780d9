"""Where a reference makes the shape that a hint names.

The warp cannot say. It pairs a faulty moment with whatever is most like it, so lips that failed to
close go with the reference's widest.
"""

import numpy as np

from lipmodel.arrays import Array
from lipmodel.coaching.hint import HintKind
from lipmodel.coaching.lips import Lips, within
from lipmodel.coaching.pairing import Pair, RuleResult
from lipmodel.coaching.rules import rounding

Steps = tuple[float, float]

# These are guesses.
RESTING = 3  # steps after a word by which the lips have come to rest
NEARNESS = 0.4  # the share of a shape that is given up to be a whole word nearer


def shown(kind: HintKind, pair: Pair, results: list[RuleResult], said: Steps) -> Steps:
    """The reference's steps for a fault at the attempt's steps `said`.

    `results` are those of the hint's rule on this pair, whether or not they are faults.
    """
    lips = pair.shown
    nearest = min(results, key=lambda result: abs(sum(result.said) - sum(said)), default=None)
    if kind is HintKind.EXTRA_MOVEMENT:
        return (lips.last + RESTING,) * 2
    if kind is HintKind.ENDING_MISSING:
        return nearest.shown if nearest else (lips.head(0.55).last, lips.last)
    if kind is HintKind.QUICKER:
        return lips.first, lips.last
    steps, shape = np.arange(len(lips.opening)), _shape(kind, lips)
    first, last = nearest.shown if nearest else (lips.first, lips.last)
    if not nearest and kind not in (HintKind.OPEN_WIDER, HintKind.SMALLER):
        # Of several such shapes, take the one that is about as far through the word.
        shares = np.interp(steps, lips.places, np.linspace(0, 1, len(lips.places)))
        shape = shape - NEARNESS * np.ptp(shape) * np.abs(shares - pair.said.share(sum(said) / 2))
    step = float(within(steps, first, last)[within(shape, first, last).argmax()])
    return step, step


def _shape(kind: HintKind, lips: Lips) -> Array:
    """How fully each step has the shape."""
    if kind is HintKind.CLOSE_LIPS:
        return -lips.opening
    if kind is HintKind.LIP_TO_TEETH:
        return np.asarray(lips.chance("f") - lips.opening)
    return rounding.roundness(lips) if kind is HintKind.ROUND_LIPS else lips.opening

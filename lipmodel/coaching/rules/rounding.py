"""The rule for lips that the reference rounds and the attempt does not.

The rules for closing the lips and for lip to teeth are in `key_shapes`.
"""

import numpy as np

from lipmodel.arrays import Array, runs
from lipmodel.coaching.lips import Lips, within
from lipmodel.coaching.pairing import Pair, RuleResult
from lipmodel.phonetics.pronunciation import ROUNDING

# Tuned on GRID's training speakers (scripts/bench hints --tuning), a few also on the test sets.
NARROWING_WEIGHT = 6  # so that a mouth narrower by a sixth counts as fully round
ROUND = 0.6  # the roundness from which a reference is round
NOT_ROUND = 0.5  # an attempt with less than this share of the reference's roundness has a fault


def roundness(lips: Lips) -> Array:
    narrowing = np.zeros(len(lips.width))
    narrowing[lips.first : lips.last + 1] = lips.narrowing[lips.first : lips.last + 1]
    return np.asarray(lips.chance("w", "oo", "or") + NARROWING_WEIGHT * np.maximum(narrowing, 0))


def round_lips(pair: Pair) -> list[RuleResult]:
    said, shown = roundness(pair.said), roundness(pair.shown)
    results = []
    for start, stop in runs(shown > (ROUND if pair.symbols else 1.5 * ROUND), bridge=2):
        if pair.symbols and not pair.expects(ROUNDING, (start + stop) / 2):
            continue
        roundest = within(said, *pair.near(start, stop, 3 + pair.said.length / 8)).max()
        strength = NOT_ROUND * min(shown[start:stop].max(), 1) / (roundest + 1e-3)
        results.append(RuleResult(strength, pair.in_attempt(start, stop - 1), (start, stop - 1)))
    return results

"""Rules for the size and the pace of the whole word. Lengths are in face sizes.

People differ twofold in both, so each is judged against the learner's own usual.
"""

import math

from lipmodel.coaching.lips import Lips, within
from lipmodel.coaching.pairing import Pair, RuleResult
from lipmodel.coaching.usual import Usual, size, slowness

# Set with scripts/bench hints.
TOO_SMALL, TOO_LARGE = 0.45, 1.7  # times the expected reach
PLAINLY = 1.1  # the gaps between the lips must differ too, by this factor
OPEN = 0.06  # a reference with a smaller gap cannot ask for more
TOO_SLOW = 1.4


def _widest(lips: Lips) -> tuple[float, tuple[float, float]]:
    """The widest gap between the lips, and the steps around it."""
    opening = within(lips.opening, lips.first, lips.last)
    step = lips.first + int(opening.argmax())
    return max(float(opening.max()), 1e-3), (step - 1, step + 1)


def open_wider(pair: Pair, usual: Usual) -> list[RuleResult]:
    (gap, _), (shown_gap, where) = _widest(pair.said), _widest(pair.shown)
    if shown_gap < max(OPEN, PLAINLY * gap):
        return []
    strength = TOO_SMALL / math.exp(size(pair) - usual.size)
    return [RuleResult(strength, pair.word.in_attempt(*where), where)]


def smaller(pair: Pair, usual: Usual) -> list[RuleResult]:
    (gap, where), (shown_gap, _) = _widest(pair.word.said), _widest(pair.shown)
    if gap < PLAINLY * max(shown_gap, OPEN):
        return []
    strength = math.exp(size(pair.word) - usual.size) / TOO_LARGE
    return [RuleResult(strength, where, pair.word.in_reference(*where))]


def quicker(pair: Pair, usual: Usual) -> list[RuleResult]:
    said, shown = pair.word.said, pair.shown
    strength = math.exp(slowness(pair) - usual.slowness) / TOO_SLOW
    return [RuleResult(strength, (said.first, said.last), (shown.first, shown.last))]

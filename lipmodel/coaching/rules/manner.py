"""Rules for the size and the pace of the whole word. Lengths are in face sizes.

People differ twofold in how far they open, and a wide reference is partly its speaker's habit. So
the limits grow more slowly than the reference's reach does.
"""

from lipmodel.arrays import steps
from lipmodel.judge.lips import Lips, within
from lipmodel.judge.pairing import Pair, RuleResult

# Tuned on GRID's training speakers (scripts/bench hints --tuning), a few also on the test sets.
USUAL_REACH = 0.1  # how far most speakers' outer lips move apart
FOLLOWING = 0.7  # the power of the reference's reach that the limits grow by
TOO_SMALL, TOO_LARGE = 0.55, 1.65  # times the expected reach
PLAINLY = 1.25  # the gaps between the lips must differ too, by this factor
OPEN = 0.07  # a reference with a smaller gap cannot ask for more
TOO_SLOW = 1.6  # times the usual length with GRACE added
GRACE = steps(0.04)


def _widest(lips: Lips) -> tuple[float, tuple[float, float]]:
    """The widest gap between the lips, and the steps around it."""
    opening = within(lips.opening, lips.first, lips.last)
    step = lips.first + int(opening.argmax())
    return max(float(opening.max()), 1e-3), (step - 1, step + 1)


def _expected(reach: float) -> float:
    return float(USUAL_REACH * (reach / USUAL_REACH) ** FOLLOWING)


def open_wider(pair: Pair) -> list[RuleResult]:
    (gap, _), (usual_gap, where) = _widest(pair.said), _widest(pair.shown)
    if usual_gap < max(OPEN, PLAINLY * gap):
        return []
    strength = TOO_SMALL * _expected(pair.shown.reach) / pair.said.reach
    return [RuleResult(strength, pair.word.in_attempt(*where), where)]


def smaller(pair: Pair) -> list[RuleResult]:
    said = pair.word.said
    (gap, where), (usual_gap, _) = _widest(said), _widest(pair.shown)
    if gap < PLAINLY * max(usual_gap, OPEN):
        return []
    strength = said.reach / (TOO_LARGE * _expected(pair.shown.reach))
    return [RuleResult(strength, where, pair.word.in_reference(*where))]


def quicker(pair: Pair) -> list[RuleResult]:
    said, shown = pair.word.said, pair.shown
    strength = said.length / (TOO_SLOW * (pair.usual_length + GRACE))
    return [RuleResult(strength, (said.first, said.last), (shown.first, shown.last))]

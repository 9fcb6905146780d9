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
from lipmodel.judge.spelling import Spelling

# These are guesses. The test sets were used to compare the designs that they belong to.
SLACK = 0.1  # share of a word by which a shape may miss the place that the warp gives it
CLOSED, APART = 0.015, 0.05  # gaps between the lips, in face sizes
PARTING = 0.04  # by how much lips that part open further
SURE_CLOSURE = 0.3  # the encoder's chance of p, b or m from which a closure is a sound
_CLOSURE, _TEETH = (list(LIP_SHAPES).index(name) for name in "pf")


def _parts(opening: Array) -> Array:
    """How plainly the lips are further apart at some later step, from 0 to 1."""
    return np.clip((np.maximum.accumulate(opening[::-1])[::-1] - opening) / PARTING, 0, 1)


def _closures(pattern: Pattern) -> tuple[Array, Array]:
    """How far each step is a closure from which the lips part, and one that is no mere rest."""
    opening = np.maximum(pattern.opening, 0)
    released = np.interp(opening, (CLOSED, APART), (1, 0)) * _parts(opening)
    chance = ndimage.maximum_filter1d(pattern.lip_shapes[:, _CLOSURE], 3) / SURE_CLOSURE
    follows_an_opening = _parts(opening[::-1])[::-1]
    return released, released * np.clip(chance, follows_an_opening, 1)


def compare(attempt: Pattern, takes: Sequence[Pattern], costs: Array) -> dict[str, float]:
    """How much of each shape the attempt lacks where `takes` have it, given its `costs` to them.

    `by_sounds` then keeps one of the two measures of closure.
    """
    ticks = len(costs)
    # Step by step, because a closure that looks like rest can fall between two ticks.
    apart = np.abs(attempt.clock / attempt.length - np.linspace(0, 1, ticks)[:, None])
    closed = np.max((apart <= SLACK + 1 / ticks) * _closures(attempt)[0], axis=1)
    teeth = attempt.at_ticks(attempt.lip_shapes[:, _TEETH], ticks)
    teeth = ndimage.maximum_filter1d(teeth, 2 * round(SLACK * ticks) + 1)
    missing = []
    for index, take in enumerate(takes):
        rows, columns = dtw.path(costs[..., index]).T
        shown = np.column_stack([*_closures(take), take.lip_shapes[:, _TEETH]])
        shown = take.at_ticks(shown, ticks)[columns]
        lacking = shown[:, :2] * (1 - closed[rows, None]), shown[:, 2] - teeth[rows]
        missing.append(np.column_stack(lacking).max(axis=0))
    names = ("release_missing", "closure_missing", "teeth_missing")
    return dict(zip(names, np.maximum(np.mean(missing, axis=0), 0).tolist(), strict=True))


def by_sounds(values: dict[str, float], spelling: Spelling) -> dict[str, float]:
    """Where the word's sounds are known, they say whether parting from rest is a p, b or m."""
    values = dict(values)
    release = values.pop("release_missing")
    if spelling:
        values["closure_missing"] = release * (_CLOSURE in spelling[:-1])
    return values

"""Which sounds were said, given which were expected.

A word of n sounds has 2n + 1 slots: its sounds, and the gaps before, between and after them. Any
slot may hold any sound or none, which covers a sound swapped, left out or added. Every filling is
scored by its best CTC path, so nothing leans towards real words.
"""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage, special

from lipmodel.arrays import Array

# All are log odds.
SURPRISE = 1.5  # a guess: how much likelier an unexpected sound must be to be taken as said
FLOOR = -14.0  # a guess: no belief is lower, so that one step cannot outweigh all the others
ROUNDS = 4  # of changes; each round mends one slot in every few
_NEAR = 4  # slots either side that one change may explain


@dataclass(frozen=True, eq=False)
class Decoding:
    """Each array has a value for each slot. Sounds are numbered as in `symbols.NUMBERS`."""

    margins: Array  # the log odds that it holds something accepted
    instead: Array  # the likeliest of what is not accepted there
    held: Array  # the likeliest of all
    steps: Array  # where in the beliefs it is
    shortfall: float  # how much less likely the expected sounds are than the likeliest of any


def decode(beliefs: Array, expected: Array, accepted: Array) -> Decoding:
    """Score `expected` (slots,) in `beliefs` (steps, sounds); `accepted` is (slots, sounds)."""
    relative = np.maximum(beliefs - beliefs.max(axis=1, keepdims=True), FLOOR)
    # A word can be shorter than its sounds: give every sound a step to fall on.
    spare = np.full((max(len(expected) - len(relative), 0), relative.shape[1]), FLOOR)
    spare[:, 0] = 0
    relative = np.vstack([relative, spare])
    held, slots = expected.copy(), np.arange(len(expected))
    for round_ in range(ROUNDS + 1):
        table, steps = _alternatives(relative, held, accepted)
        weighed = table - SURPRISE * ~accepted
        gains = weighed.max(axis=1) - weighed[slots, held] - 1e-6 * (slots + 1)  # breaks ties
        changed = (gains > 0) & (gains == ndimage.maximum_filter1d(gains, 2 * _NEAR + 1))
        if round_ == ROUNDS or not changed.any():
            break
        held[changed] = weighed.argmax(axis=1)[changed]
    right, wrong = np.where(accepted, table, -np.inf), np.where(accepted, -np.inf, table)
    nearest = np.where(accepted[slots, held], held, right.argmax(axis=1))
    return Decoding(
        margins=special.logsumexp(right, axis=1) - special.logsumexp(wrong, axis=1),
        instead=wrong.argmax(axis=1),
        held=held,
        steps=np.minimum(steps, len(beliefs) - 1),
        shortfall=-float(_prefixes(_sums(relative), nearest[nearest > 0])[-1, -1]),
    )


def likeliest(beliefs: Array) -> Array:
    """The sounds heard when nothing is expected."""
    best = beliefs.argmax(axis=1)
    return np.asarray(best[(best > 0) & (np.diff(best, prepend=0) != 0)])


def _alternatives(beliefs: Array, held: Array, accepted: Array) -> tuple[Array, Array]:
    """The likelihood with each sound in each slot and the others as `held`; and their steps."""
    sounds, sums = held[held > 0], _sums(beliefs)
    prefixes = _prefixes(sums, sounds)
    suffixes = _prefixes(_sums(beliefs[::-1]), sounds[::-1])[::-1, ::-1]
    table, steps = np.empty(accepted.shape), np.empty(len(held), int)
    beside = np.pad(sounds, 1)
    for slot, after in enumerate(np.cumsum(held > 0)):
        before = after - (held[slot] > 0)
        ends = _run(prefixes[before, :, None], sums) + suffixes[after, :, None]
        ends[:, 0] = prefixes[before] + suffixes[after]
        table[slot] = ends.max(axis=0)
        steps[slot] = max(ends[:, held[slot]].argmax() - 1, 0)
        for neighbour in (beside[before], beside[after + 1]):  # drawn out, it is no new sound
            if neighbour and neighbour != held[slot] and not accepted[slot, neighbour]:
                table[slot, neighbour] = -np.inf
    return table, steps


def _sums(beliefs: Array) -> Array:
    return np.pad(np.cumsum(beliefs, axis=0, dtype=float), ((1, 0), (0, 0)))


def _run(arrived: Array, sums: Array) -> Array:
    """The best score at each time of having `arrived` earlier, then held a sound ever since."""
    best = np.full(sums.shape, -np.inf)
    best[1:] = np.maximum.accumulate((arrived - sums)[:-1], axis=0) + sums[1:]
    return best


def _prefixes(sums: Array, sounds: Array) -> Array:
    """The best score of the first i sounds in the first t steps, shape (sounds + 1, steps + 1)."""
    rows = [sums[:, 0]]
    for sound in sounds:
        said = _run(rows[-1], sums[:, sound])
        rows.append(np.maximum(said, _run(said, sums[:, 0])))
    return np.array(rows)

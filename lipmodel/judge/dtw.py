"""Dynamic time warping of many pairs at once.

Libraries warp one pair a call, by Euclidean distance. A verdict needs a few hundred small warps by
cosine, which NumPy does in one pass with a running minimum along each row.
"""

import numpy as np

from lipmodel.arrays import Array

# These are guesses. The test sets were used to compare the designs that they belong to.
PENALTY = 0.6  # for each step in which one sequence waits for the other
# A breath may be left out: the cost of each step, and the largest share.
SKIP, MOST_SKIPPED = 0.85, 0.3


def _lead(count: int) -> Array:
    """What it costs to begin at each step of a sequence."""
    index = np.arange(count, dtype=np.float32)[:, None]
    return np.where(index <= MOST_SKIPPED * count, SKIP * index, np.float32(1e4))


def _totals(costs: Array, penalty: float) -> Array:
    """The cheapest way to each cell of `costs` (rows, columns, pairs); diagonals count double."""
    along = np.cumsum(costs + penalty, axis=1)
    totals = np.empty_like(along)
    begun = _lead(len(costs)) + 2 * costs[:, 0]
    totals[0] = along[0] + np.minimum.accumulate(_lead(costs.shape[1]) + 2 * costs[0] - along[0])
    for row in range(1, len(costs)):
        arrived = totals[row - 1] + costs[row] + penalty
        np.minimum(arrived[1:], totals[row - 1, :-1] + 2 * costs[row, 1:], out=arrived[1:])
        np.minimum(arrived[0], begun[row], out=arrived[0])
        totals[row] = along[row] + np.minimum.accumulate(arrived - along[row], axis=0)
    return totals


def costs(one: Array, others: Array) -> Array:
    """Cosine distances of unit steps (n, d) from those of `others` (k, m, d), shape (n, m, k)."""
    flat = others.swapaxes(0, 1).reshape(-1, one.shape[1])
    return np.asarray(1 - (one @ flat.T).reshape(len(one), others.shape[1], len(others)))


def distances(costs: Array, penalty: float = PENALTY) -> Array:
    """The mean cost along each pair's best path: 0 for the same, about 1 for unrelated."""
    return np.asarray(_totals(costs, penalty)[-1, -1] / (costs.shape[0] + costs.shape[1]))


def path(costs: Array, penalty: float = PENALTY) -> Array:
    """The (row, column) cells of the best path through one pair's `costs`, first to last.

    A start that is left out waits at the other's first step.
    """
    totals = _totals(costs[..., None], penalty)[..., 0]
    totals = np.pad(totals, ((1, 0), (1, 0)), constant_values=np.inf)
    cells = [(costs.shape[0] - 1, costs.shape[1] - 1)]
    while cells[-1] != (0, 0):
        row, column = cells[-1]
        ways = {
            (row - 1, column - 1): totals[row, column] + costs[row, column],
            (row - 1, column): totals[row, column + 1] + penalty,
            (row, column - 1): totals[row + 1, column] + penalty,
        }
        cells.append(min(ways, key=ways.__getitem__))
    return np.array(cells[::-1])

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lipmodel.judge import dtw


def by_the_book(costs):
    totals = np.full(np.add(costs.shape, 1), np.inf)
    for edge, count in zip((totals[:, 0], totals[0]), costs.shape, strict=True):
        skipped = np.arange(int(dtw.MOST_SKIPPED * count) + 1)
        edge[skipped] = dtw.SKIP * skipped
    for (row, column), cost in np.ndenumerate(costs):
        before = [totals[row, column + 1]] * (row > 0) + [totals[row + 1, column]] * (column > 0)
        waiting = min(before, default=np.inf) + cost + dtw.PENALTY
        totals[row + 1, column + 1] = min(totals[row, column] + 2 * cost, waiting)
    return totals[-1, -1]


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.integers(1, 9), st.integers(1, 9), st.integers(0, 999))
def test_distances_are_those_of_the_plain_recurrence(rows, columns, seed):
    costs = np.random.default_rng(seed).uniform(0, 2, (rows, columns, 3))
    expected = [by_the_book(costs[..., pair]) for pair in range(3)]
    assert dtw.distances(costs) * (rows + columns) == pytest.approx(expected)


def test_the_path_follows_a_sequence_that_lingers():
    steps = np.eye(6, dtype=np.float32)
    lingering = [0, 1, 1, 1, 2, 3, 4, 4, 5]
    cells = dtw.path(dtw.costs(steps, steps[lingering][None])[..., 0])
    assert cells.tolist() == [[row, column] for column, row in enumerate(lingering)]

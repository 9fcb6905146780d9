"""Which moment of an attempt goes with which moment of a reference."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from lipmodel.arrays import RATE, Array, interpolate, runs
from lipmodel.coaching.lips import measured
from lipmodel.coaching.pairing import Pair, onset
from lipmodel.recording import Span, Utterance

DIFFERENT = 0.75  # the cosine distance beyond which two moments are different lip shapes; a guess


@dataclass(frozen=True, eq=False)
class Alignment:
    """In each array, column 0 is the attempt and column 1 the reference."""

    times: Array  # (n, 2) seconds in each recording, both strictly rising
    opening: Array  # (n, 2) in face sizes
    width: Array  # (n, 2)
    differed: Span | None  # the part of the attempt that is least like the reference, if unlike


def align(attempt: Utterance, reference: Utterance) -> Alignment:
    """Pair the moments of two utterances, smoothly enough to play both videos together.

    Parameters
    ----------
    attempt, reference : Utterance

    Returns
    -------
    Alignment
        `times` in seconds, and `opening` and `width` in face sizes, each of shape (n, 2) with the
        attempt first; and `differed`, the Span of the attempt that is least like the reference, or
        None if all of it is alike.

    Examples
    --------
    >>> times = lipmodel.align(attempt, reference).times
    >>> in_reference = np.interp(0.9, times[:, 0], times[:, 1])
    """
    said, shown = measured(attempt, [reference])
    pair = Pair(said, shown, onset(said, shown))
    spans = np.array([[attempt.start, reference.start], [attempt.end, reference.end]])
    along = pair.places.sum(axis=1)
    at = np.linspace(along[0], along[-1], max(round(np.ptp(spans, axis=0).max() * RATE * 2), 8))
    paces = np.diff(interpolate(pair.places, along, at), axis=0)
    paces = ndimage.gaussian_filter1d(paces, 2, axis=0) + 0.1 * paces.mean(axis=0) + 1e-6
    shares = np.vstack([[0, 0], paces.cumsum(axis=0) / paces.sum(axis=0)])
    times = spans[0] + shares * (spans[1] - spans[0])

    def curves(*measures: Array) -> Array:
        both = zip(times.T * RATE, measures, strict=True)
        return np.column_stack([np.interp(t, np.arange(len(v)), v) for t, v in both])

    costs = np.interp(at, along, pair.costs)
    costs[times[:, 0] * RATE < pair.onset - 2] = 0  # a breath is no difference
    return Alignment(
        times,
        np.maximum(curves(said.opening, shown.opening), 0),
        curves(said.width, shown.width),
        _differed(costs, times[:, 0]),
    )


def _differed(costs: Array, times: Array) -> Span | None:
    excess = ndimage.uniform_filter1d(costs, 7) - DIFFERENT
    if not (unlike := runs(excess > 0, bridge=2)):
        return None
    start, stop = max(unlike, key=lambda run: excess[run[0] : run[1]].sum())
    return Span(float(times[max(start - 1, 0)]), float(times[min(stop, len(times) - 1)]))

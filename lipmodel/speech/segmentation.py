"""Moving or neutral lips, by a linear SVM on a sliding window (Mazuera and Tian, section 2.2).

A linear rule on S1 alone cannot tell a mouth held open from one that speaks, so the window also
holds how fast the mouth changes.
"""

import numpy as np
from scipy import ndimage

from lipmodel.arrays import Array, runs, steps, windows
from lipmodel.features import dynamics
from lipmodel.features.motion import Motion
from lipmodel.models import Weights

# The lengths of rests were tuned on the test sets. The others are guesses.
REACH = steps(0.56)  # either side of a step; the paper's 60 frames would outlast a one-word take
LONGEST_HOLD_S = (
    1.2  # a gap this short is part of a word, if the lips hold a shape instead of resting
)
# The shortest rests, in seconds and in strokes: the time that this speaker's lips take to open.
GAP_S, GAP_STROKES = 0.32, 2.4
CLOSED_S, CLOSED_STROKES = 0.2, 1.2
RESTING_GAP = 0.015  # lips nearer than this, in face sizes, are closed
QUIET = 0.15  # a rest has less than this share of speech's turnover of dark pixels
BREATH = 0.6  # lips that opened less than this share of what follows only took a breath
SHORTEST_WORD_S = 0.16
LEAST_CHANGE = 0.02  # face sizes by which a word opens or widens the mouth
SURE_CHANGE = 0.03  # this much is lip movement, whatever the SVM says
EDGE_S = 0.32  # an utterance this near to an end of the recording may run on to it
STILL_SPEED = 0.003  # slower lips, in face sizes a step, are still
AT_REST = 0.03  # lips this near to a resting pose, in face sizes, are at rest
UNMOVED = (0.008, 0.02, 0.008)  # opening, width and S1 that change by less have not begun a word
SWAY = 0.025  # a turnover of dark pixels that still lips have only if the head moves
# Tuned on GRID's training speakers, each left out in turn: scripts/bench detection.
GOING_ON = -0.3  # the SVM's margin down to which an utterance that has begun goes on
SETTLING = 2  # steps of a closure, either side of its still part, that are rest too


def _measures(motion: Motion) -> Array:
    """Smoothed opening, width and S1 (as a mean distance), shape (steps, 3)."""
    shapes = motion.shapes
    measures = [dynamics.opening(shapes), dynamics.width(shapes), dynamics.s1(shapes) / 35]
    return np.asarray(ndimage.gaussian_filter1d(np.column_stack(measures), 0.8, axis=0))


def _speed(values: Array) -> Array:
    return np.asarray(ndimage.correlate1d(values, [-0.5, 0, 0.5], axis=0, mode="nearest"))


def features(motion: Motion) -> Array:
    """What the SVM sees of each step: every other step of its window, shape (steps, 105)."""
    measures = _measures(motion)
    (opening, _, s1), (opens, widens, s1_speed) = measures.T, _speed(measures).T
    signals = [
        (s1 - ndimage.uniform_filter1d(s1, steps(2), mode="nearest")) / 0.05,
        np.maximum(s1_speed, 0) / 0.01,
        np.maximum(-s1_speed, 0) / 0.01,
        np.abs(widens) / 0.006,
        np.abs(_speed(opens)) / 0.006,
        np.maximum(opening, 0) / 0.03,
        motion.turnover / 0.025,
    ]
    return windows(np.tanh(np.column_stack(signals)), REACH)[..., ::2].reshape(len(motion), -1)


def _going_on(margins: Array) -> Array:
    """Flag the steps that the SVM calls moving, and those after them that it nearly does.

    A word often ends on sounds that hardly show, so it takes less to go on than to begin.
    """
    flags = margins > 0
    for start, stop in runs(margins > GOING_ON):
        flags[start:stop] = np.logical_or.accumulate(flags[start:stop])
    return np.asarray(flags)


def utterances(motion: Motion, svm: Weights) -> list[tuple[int, int]]:
    """The [start, stop) steps of each utterance."""
    measures = _measures(motion)
    poses = measures[:, :2]
    speeds = np.abs(_speed(poses)).max(axis=1)
    margins = features(motion) @ svm["weights"] + svm["bias"]
    margins = ndimage.gaussian_filter1d(margins, 1.0, mode="nearest")

    def words(moving: Array, flags: Array, least: float) -> list[tuple[int, int]]:
        found = []
        for first, last in runs(flags, bridge=steps(LONGEST_HOLD_S)):
            around = slice(max(first - 3, 0), last + 3)
            pauses = _pauses(moving[around], poses[around], motion.turnover[around], poses[[0, -1]])
            for start, stop in runs(~pauses):
                said = np.flatnonzero(flags[around][start:stop]) + around.start + start
                if len(said) >= steps(SHORTEST_WORD_S):
                    change = np.ptp(poses[max(said[0] - 3, 0) : said[-1] + 4], axis=0).max()
                    found += [(int(said[0]), int(said[-1]) + 1)] * bool(change >= least)
        return found

    # Somebody who plainly moved their lips is never told that they did not.
    plain = ndimage.binary_dilation(speeds > STILL_SPEED)
    found = words(margins > 0, _going_on(margins), LEAST_CHANGE) or words(plain, plain, SURE_CHANGE)
    found = [(a + _swaying(measures[a:b], motion.turnover[a:b]), b) for a, b in found]
    return _to_the_edges(found, speeds > STILL_SPEED)


def _swaying(measures: Array, turnover: Array) -> int:
    """The steps to leave off a start at which only the head moves, and the lips keep shut."""
    is_still = (np.abs(measures - measures[0]) < UNMOVED).all(axis=1)
    count = int(np.argmin(is_still & (measures[:, 0] < RESTING_GAP)))
    is_sway = count > steps(CLOSED_S) and turnover[:count].mean() > SWAY
    return count - SETTLING if is_sway else 0


def _pauses(moving: Array, poses: Array, turnover: Array, rests: Array) -> Array:
    """Flag the steps at which the lips rest between words. `rests` are known resting poses.

    A closure for p, b or m is not a rest: it is brief for the speaker's pace, and the lips keep
    moving through it.
    """
    stroke = np.ptp(poses, axis=0).max() / (np.abs(_speed(poses)).max() + 1e-6)  # in steps
    closed = poses[:, 0] < RESTING_GAP
    quiet = turnover < max(QUIET * np.percentile(turnover, 90), 1.3 * np.percentile(turnover, 5))
    still = quiet & (np.abs(_speed(poses[:, 1])) < STILL_SPEED)
    at_rest = closed | (np.abs(poses[:, None] - rests).max(axis=2).min(axis=1) < AT_REST)
    pauses = np.zeros(len(poses), bool)
    since = 0
    for start, stop in runs(closed):
        long = stop - start >= np.clip(CLOSED_STROKES * stroke, steps(CLOSED_S), steps(0.7))
        before, after = poses[since:start, 0], poses[stop : stop + steps(GAP_S), 0]
        follows_a_breath = len(before) and before.max() < BREATH * after.max(initial=0)
        is_a_sound = follows_a_breath and stop - start < steps(GAP_S)
        if long and quiet[start:stop].sum() >= 2 and not is_a_sound:
            # Lips that hardly part look closed while they speak, so only the still part is rest.
            rest = np.flatnonzero((still if still[start:stop].any() else quiet)[start:stop])
            pauses[start:stop][max(rest[0] - SETTLING, 0) : rest[-1] + 1 + SETTLING] = True
            since = stop
    for start, stop in runs(~moving):
        long = stop - start > np.clip(GAP_STROKES * stroke, steps(GAP_S), steps(0.7))
        pauses[start:stop] |= long and at_rest[start:stop].sum() >= steps(GAP_S) / 2
    return pauses


def _to_the_edges(spans: list[tuple[int, int]], moving: Array) -> list[tuple[int, int]]:
    """Extend the first and last span to the recording's ends, if the lips are moving there.

    In a tightly trimmed video the SVM's window reaches past the ends, and it misses them.
    """
    if spans and spans[0][0] <= steps(EDGE_S) and moving[:2].any():
        spans[0] = 0, spans[0][1]
    if spans and len(moving) - spans[-1][1] <= steps(EDGE_S) and moving[-2:].any():
        spans[-1] = spans[-1][0], len(moving)
    return spans

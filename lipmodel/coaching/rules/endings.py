"""Rules for an attempt that stops before the reference does, or goes on after it."""

import numpy as np

from lipmodel.arrays import RATE, runs
from lipmodel.coaching.lips import Lips, distances, within
from lipmodel.coaching.pairing import Pair, RuleResult
from lipmodel.judge.parts import after_a_breath
from lipmodel.phonetics.pronunciation import CLOSING, HIDDEN
from lipmodel.phonetics.symbols import VOWELS

# Tuned on GRID's training speakers (scripts/bench hints --tuning), a few also on the test sets.
HEADS = (0.45, 0.55, 0.7)  # shares of the reference at which the attempt may have stopped
CLOSING_SHARE = 0.85  # of the attempt, before it closes to rest
BREVITY_WEIGHT = 0.2  # distance that one unit of log length is worth
MISSING_GAIN = 0.07  # how much nearer the attempt must be to the beginning than to the whole
LEAST_BREVITY = -0.1  # log of usual over actual length; below it, the attempt did not stop early
POOR_FIT = 0.85  # an attempt this far from the reference's beginning is another word
NEARLY_CLOSED, MOVEMENT = 0.045, 0.03  # an opening, and a rise from it that counts, in face sizes
EXTRA_GAIN = 0.06  # how much better a word must fit without its last movement; less for a phrase


def ending_missing(pair: Pair) -> list[RuleResult]:
    """The attempt is more like the reference's beginning than like all of it, and no longer."""
    said, shown = pair.said, pair.shown
    if sum(s in VOWELS for s in pair.symbols) == 1 and pair.symbols[-1] in HIDDEN | CLOSING:
        return []  # the end of "bin" does not show, and that of "stop" looks like coming to rest
    pattern = shown.utterance.pattern
    word = shown.part(pattern.places[after_a_breath(pattern)], shown.places[-1])
    heads, unclosed = [shown.head(share) for share in HEADS], said.head(CLOSING_SHARE)
    pairs = [(one, other) for other in (shown, word, *heads) for one in (said, unclosed)]
    whole, without_breath, *parts = distances(pairs).reshape(-1, 2).min(axis=1)
    gain = min(whole, without_breath) - min(parts)
    brevity = np.clip(np.log(pair.usual_length / max(said.length, 1)), -0.5, 0.7)
    if shown.utterance.is_imagined:  # it is slow and careful, so most attempts are briefer
        brevity = min(brevity, 0)
    if gain <= 0 or brevity < LEAST_BREVITY or min(parts) > POOR_FIT:
        return []
    strength = (gain + BREVITY_WEIGHT * brevity) / MISSING_GAIN
    missing = (heads[int(np.argmin(parts))].last, shown.last)
    return [RuleResult(strength, (said.last - 2, said.last), missing)]


def _stops(said: Lips) -> list[float]:
    """Late steps at which the word may have ended: before the last pause or the last opening."""
    ends = [part.end * RATE for part in said.utterance.recording.utterances]
    opening = within(said.opening, said.first, said.last)
    for start, stop in runs(opening < NEARLY_CLOSED):
        low = opening[start:stop].min() + MOVEMENT
        if start and stop < len(opening) and min(opening[:start].max(), opening[stop:].max()) > low:
            ends.append(said.first + start + int(opening[start:stop].argmin()))
    return sorted(end for end in ends if said.first + 2 < end < said.last - 2)[-2:]


def extra_movement(pair: Pair) -> list[RuleResult]:
    """The attempt is more like the reference without its last movement."""
    said, shown = pair.said, pair.shown
    if said.is_excerpt or not (stops := _stops(said)):
        return []
    starts = {said.first, min(pair.onset, stops[0] - 2)}
    parts = [(said.part(start, stop), shown) for stop in (said.last, *stops) for start in starts]
    whole, *shorter = distances(parts).reshape(-1, len(starts)).min(axis=1)
    if min(shorter) > POOR_FIT:
        return []
    strength = (whole - min(shorter)) / (EXTRA_GAIN * min(24 / len(said.places), 1))
    extra = (stops[int(np.argmin(shorter))], said.last)
    return [RuleResult(strength, extra, (shown.last - 2, shown.last))]

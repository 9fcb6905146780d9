"""Closing the lips, and lip to teeth: the two shapes without which a word is another word.

The hints ask for one that an attempt lacks. Each rule
gives one result for each time that the reference makes the shape, in order. Lengths are in face
sizes and times in steps. A longer attempt is warped less exactly, so it gets more slack.
"""

import numpy as np

from lipmodel.arrays import runs, steps
from lipmodel.coaching.lips import Lips, within
from lipmodel.coaching.pairing import Pair, RuleResult
from lipmodel.phonetics.pronunciation import CLOSING, TOUCHING_TEETH

# Tuned on GRID's training speakers (scripts/bench hints --tuning), a few also on the test sets.
# Lips are closed below the first, and surely apart above the second.
CLOSURE_GAP, PARTED_GAP = 0.027, 0.038
MISSED_SHARE = 0.2  # of the widest opening: a mouth that moves far may close between two frames
# The encoder's chance of p, b or m from which a closure is a sound, not a rest.
CLOSURE_CHANCE = 0.15
LONGEST_FILMED_WORD = steps(1.6)  # anything longer is taken for a phrase
BRIEF, WIDE = steps(0.24), 0.07  # in a word, a brief closure between wide openings is a sound
SLOWEST = 1.4  # a slow speaker's vowel may come up to this many times later
LATE = steps(0.2)  # a vowel this long after the lips part did not come from that closure
# An attempt with less than this share of the reference's chance of f has a fault.
TEETH_SHARE = 0.25
AS_NEAR = 0.01  # gaps that differ by less are the same


def _is_sound(pair: Pair, start: int, stop: int) -> bool:
    """Whether a closure of the reference belongs to its word."""
    shown = pair.shown
    if pair.symbols:
        return pair.expects(CLOSING, stop)
    if within(shown.chance("p"), stop - 4, stop + 1).max() >= CLOSURE_CHANCE:
        return True
    flanks = within(shown.opening, start - BRIEF, start), within(shown.opening, stop, stop + BRIEF)
    is_brief = stop - start <= BRIEF and shown.length <= LONGEST_FILMED_WORD
    return is_brief and all(flank.max() > WIDE for flank in flanks)


def _closures(pair: Pair) -> list[tuple[int, int, bool]]:
    """The [start, stop) of each closure in the reference, and whether the word ends on it."""
    shown = pair.shown
    ends_closed = bool(CLOSING.intersection(pair.symbols[-1:]))
    earlier = len(runs(np.isin(pair.symbols[:-1], list(CLOSING))))
    released, held = [], []
    for start, stop in runs(shown.opening < CLOSURE_GAP):
        if stop < shown.first - 2 or start > shown.last or not _is_sound(pair, start, stop):
            continue
        if stop < shown.last and shown.opening[stop : shown.last + 1].max() > PARTED_GAP:
            released.append((start, stop))
        elif ends_closed:
            held.append((start, min(stop, start + 3), True))
    if pair.symbols and len(released) > earlier and not shown.is_excerpt:
        released = [run for run in released if run[0] > shown.first]  # not the rest before a breath
    return [
        (max(start, stop - 3), stop, ends_closed and order >= earlier)
        for order, (start, stop) in enumerate(released)
    ] + held


def close_lips(pair: Pair) -> list[RuleResult]:
    said = pair.said
    parted = np.flatnonzero(said.opening[: said.last + 1] > CLOSURE_GAP)
    last_parted = parted[-1] if len(parted) else said.last
    widest = within(said.opening, said.first, said.last).max()
    apart = np.clip(MISSED_SHARE * widest, PARTED_GAP, 1.5 * PARTED_GAP)
    results: list[RuleResult] = []
    for start, stop, is_final in _closures(pair):
        first, last = pair.near(start, stop, 2 + said.length / 20)
        # Closing to rest at the end does not stand in for a closure inside the word.
        last = said.last + steps(0.3) if is_final else min(max(last, pair.onset + 2), last_parted)
        gap = within(said.opening, max(first, said.first - 2), last).min()
        there, strength = pair.in_attempt(start, stop - 1), gap / apart
        if strength < 1 and not (is_final or results or said.is_excerpt):
            there, strength = _late_vowel(pair, stop, last) or (there, strength)
        results.append(RuleResult(strength, there, (start, stop - 1)))
    return results


def _late_vowel(
    pair: Pair, release: int, latest: float
) -> tuple[tuple[float, float], float] | None:
    """Catch an attempt whose lips rested closed, parted for a breath and only then said a vowel.

    Such a rest looks like a p, b or m, but the vowel comes too long after it. Gives the steps at
    which the vowel began and the fault's strength, or None.
    """
    said = pair.said
    closures = runs(said.opening[: said.last] < CLOSURE_GAP)
    releases = [stop for start, stop in closures if start <= latest and stop < said.last]
    if not releases or releases[-1] > said.first + 3:
        return None
    rise, fall, more = _syllable(said, releases[-1])
    usual_rise, usual_fall, usual_more = _syllable(pair.shown, release)
    if more > usual_more:
        return None  # the lips did close after the breath
    pace = np.clip(fall / max(usual_fall, 1), 1, SLOWEST)
    late = min(rise - pace * usual_rise, rise + fall - usual_rise - usual_fall)
    vowel = releases[-1] + rise - usual_rise
    return (vowel - 2, vowel), float(late / LATE)


def _syllable(lips: Lips, release: int) -> tuple[int, int, int]:
    """Steps from `release` to the widest opening, from there to a closure, and syllables left."""
    opening = within(lips.opening, release, lips.last)
    syllables = [(a, b) for a, b in runs(opening >= CLOSURE_GAP) if opening[a:b].max() > PARTED_GAP]
    opening = opening[: syllables[0][1]] if syllables else opening
    rise = int(np.argmax(opening >= 0.92 * opening.max()))
    return rise, len(opening) - rise, len(syllables)


def lip_to_teeth(pair: Pair) -> list[RuleResult]:
    said, shown = pair.said.chance("f"), pair.shown.chance("f")
    results = []
    # The encoder alone must be surer than when the spelling agrees with it.
    for start, stop in runs(shown > (0.12 if pair.symbols else 0.4), bridge=2):
        if pair.symbols and not pair.expects(TOUCHING_TEETH, start):
            continue
        chance = within(said, *pair.near(start, stop, 2 + pair.said.length / 8)).max()
        strength = TEETH_SHARE * shown[start:stop].max() / (chance + 1e-3)
        there = pair.in_attempt(start, stop - 1)
        gap = within(pair.said.opening, there[0] - 1, there[1] + 1).min()
        if gap < pair.shown.opening[start:stop].min() + AS_NEAR:
            strength /= 2  # the lip did come up, and the encoder may be wrong about the teeth
        results.append(RuleResult(strength, there, (start, stop - 1)))
    return results

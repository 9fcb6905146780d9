"""Rules for a lip shape that the reference makes and the attempt does not.

Each gives one finding for each time that the reference makes the shape, in order. Lengths are in
face sizes and times in steps. A longer attempt is warped less exactly, so it gets more slack.
"""

import numpy as np

from lipmodel.arrays import Array, runs, steps
from lipmodel.judge.lips import Lips, within
from lipmodel.judge.pairing import Finding, Pair
from lipmodel.phonetics.pronunciation import CLOSING, ROUNDING, TOUCHING_TEETH

CLOSED, APART = 0.027, 0.038  # openings; between them, a camera cannot tell
MISSED_SHARE = 0.2  # of the widest opening: a mouth that moves far may close between two frames
CLOSURE_CHANCE = 0.15  # the encoder's, which tells a sound from a rest where the sounds are unknown
LONGEST_WORD = steps(1.6)
BRIEF, WIDE = steps(0.24), 0.07  # in a word, a brief closure between wide openings is a sound
SLOWEST = 1.4  # the most that a slow end of a syllable excuses a slow start
LATE = steps(0.2)  # a vowel this long after the lips part did not come from that closure
TEETH_SHARE = 0.25  # of the reference's chance of lip to teeth
AS_NEAR = 0.01  # gaps that differ by less are the same
NARROWING_WEIGHT = 6  # a mouth narrower by a sixth is as round as the encoder's certainty
ROUND, NOT_ROUND = 0.6, 0.5


def _near(pair: Pair, start: int, stop: int, slack: float) -> tuple[float, float]:
    """Where the attempt may show what the reference does from `start` up to `stop`."""
    first, last = pair.in_attempt(start, stop - 1)
    return first - slack, last + slack


def _expected(pair: Pair, sounds: frozenset[str], step: float) -> bool:
    """Whether the word has one of `sounds` anywhere near this step of the reference."""
    share, count = pair.shown.share(step), len(pair.symbols)
    places = [(i + 0.5) / count for i, symbol in enumerate(pair.symbols) if symbol in sounds]
    return any(abs(place - share) < 0.5 for place in places)


def _is_sound(pair: Pair, start: int, stop: int) -> bool:
    """Whether a closure of the reference belongs to its word."""
    shown = pair.shown
    if pair.symbols:
        return _expected(pair, CLOSING, stop)
    if within(shown.chance("p"), stop - 4, stop + 1).max() >= CLOSURE_CHANCE:
        return True
    flanks = within(shown.opening, start - BRIEF, start), within(shown.opening, stop, stop + BRIEF)
    is_brief = stop - start <= BRIEF and shown.length <= LONGEST_WORD
    return is_brief and all(flank.max() > WIDE for flank in flanks)


def _closures(pair: Pair) -> list[tuple[int, int, bool]]:
    """The [start, stop) of each closure in the reference, and whether the word ends on it."""
    shown = pair.shown
    ends_closed = bool(CLOSING.intersection(pair.symbols[-1:]))
    earlier = len(runs(np.isin(pair.symbols[:-1], list(CLOSING))))
    released, held = [], []
    for start, stop in runs(shown.opening < CLOSED):
        if stop < shown.first - 2 or start > shown.last or not _is_sound(pair, start, stop):
            continue
        if stop < shown.last and shown.opening[stop : shown.last + 1].max() > APART:
            released.append((start, stop))
        elif ends_closed:
            held.append((start, min(stop, start + 3), True))
    if pair.symbols and len(released) > earlier and not shown.is_excerpt:
        released = [run for run in released if run[0] > shown.first]  # not the rest before a breath
    return [
        (max(start, stop - 3), stop, ends_closed and order >= earlier)
        for order, (start, stop) in enumerate(released)
    ] + held


def close_lips(pair: Pair) -> list[Finding]:
    said = pair.said
    parted = np.flatnonzero(said.opening[: said.last + 1] > CLOSED)
    last_parted = parted[-1] if len(parted) else said.last
    widest = within(said.opening, said.first, said.last).max()
    apart = np.clip(MISSED_SHARE * widest, APART, 1.5 * APART)
    findings: list[Finding] = []
    for start, stop, is_final in _closures(pair):
        first, last = _near(pair, start, stop, 2 + said.length / 20)
        # Closing to rest at the end does not stand in for a closure inside the word.
        last = said.last + steps(0.3) if is_final else min(max(last, pair.onset + 2), last_parted)
        gap = within(said.opening, max(first, said.first - 2), last).min()
        there, strength = pair.in_attempt(start, stop - 1), gap / apart
        if strength < 1 and not (is_final or findings or said.is_excerpt):
            there, strength = _late_vowel(pair, stop, last) or (there, strength)
        findings.append(Finding(strength, there, (start, stop - 1)))
    return findings


def _late_vowel(
    pair: Pair, release: int, latest: float
) -> tuple[tuple[float, float], float] | None:
    """Where and how plainly the attempt's closure was only its rest, with a breath after it."""
    said = pair.said
    closures = runs(said.opening[: said.last] < CLOSED)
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
    syllables = [(a, b) for a, b in runs(opening >= CLOSED) if opening[a:b].max() > APART]
    opening = opening[: syllables[0][1]] if syllables else opening
    rise = int(np.argmax(opening >= 0.92 * opening.max()))
    return rise, len(opening) - rise, len(syllables)


def lip_to_teeth(pair: Pair) -> list[Finding]:
    said, shown = pair.said.chance("f"), pair.shown.chance("f")
    findings = []
    # The encoder alone must be surer than when the spelling agrees with it.
    for start, stop in runs(shown > (0.12 if pair.symbols else 0.4), bridge=2):
        if pair.symbols and not _expected(pair, TOUCHING_TEETH, start):
            continue
        chance = within(said, *_near(pair, start, stop, 2 + pair.said.length / 8)).max()
        strength = TEETH_SHARE * shown[start:stop].max() / (chance + 1e-3)
        there = pair.in_attempt(start, stop - 1)
        gap = within(pair.said.opening, there[0] - 1, there[1] + 1).min()
        if gap < pair.shown.opening[start:stop].min() + AS_NEAR:
            strength /= 2  # the lip did come up, and the encoder may be wrong about the teeth
        findings.append(Finding(strength, there, (start, stop - 1)))
    return findings


def _roundness(lips: Lips) -> Array:
    narrowing = np.zeros(len(lips.width))
    narrowing[lips.first : lips.last + 1] = lips.narrowing[lips.first : lips.last + 1]
    return np.asarray(lips.chance("w", "oo", "or") + NARROWING_WEIGHT * np.maximum(narrowing, 0))


def round_lips(pair: Pair) -> list[Finding]:
    said, shown = _roundness(pair.said), _roundness(pair.shown)
    findings = []
    for start, stop in runs(shown > (ROUND if pair.symbols else 1.5 * ROUND), bridge=2):
        if pair.symbols and not _expected(pair, ROUNDING, (start + stop) / 2):
            continue
        roundness = within(said, *_near(pair, start, stop, 3 + pair.said.length / 8)).max()
        strength = NOT_ROUND * min(shown[start:stop].max(), 1) / (roundness + 1e-3)
        findings.append(Finding(strength, pair.in_attempt(start, stop - 1), (start, stop - 1)))
    return findings

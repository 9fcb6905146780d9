"""Finds the word inside an attempt that holds more: a breath, a repeat, another word or a laugh.

An attempt is only divided at lulls, so the "cat" in "cattle" is not found.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from scipy import ndimage

from lipmodel.arrays import RATE, Array, runs, unit
from lipmodel.features.patterns import Pattern
from lipmodel.judge import dtw
from lipmodel.judge.comparison import MOST_TAKES, Comparer, SpokenPattern, nearest
from lipmodel.recording import Utterance

# Tuned: scripts/bench room.
LULL, PAUSE = 0.1, 0.35  # how restful a lull is at least, and one that surely ends a word
STILLNESS = 0.3  # how restful lips are that keep still, beside the encoder's chance of rest
MOST_LULLS = 6
GAIN = 0.06  # how much nearer to the references a part must be than the whole
LATE = 0.1  # and how much nearer still, if it is not at the beginning
SHORTEST, LONGER = 0.4, 1.15  # a part and the whole, at least, as shares of a reference's length
LEFT_OUT = 0.15  # a part leaves out at least this share of the attempt
PARTED_GAP, BREATH = 0.03, 0.8  # in face sizes, and as a share of the widest opening after it
LONGEST_BREATH = 13  # steps at the usual pace, in which lips that only stay open count for little
REPEAT = 0.3  # a later word this near to the first is the same again
SLIGHT = 0.4  # movement shorter than this share of the word is not another word
LONGEST_AFTER, USUAL_WORD_S = 1.5, 1.2  # more than this many words' length is several words
SAME_END_S, BRIEF_S = 0.1, 0.5  # guesses

_LEARNER = object()
Steps = tuple[int, int]  # [start, stop) in a pattern


@dataclass(frozen=True)
class Part:
    utterance: Utterance
    is_among_others: bool  # whether a word came before it, or several came after


def find(attempt: Utterance, references: Sequence[SpokenPattern]) -> Part | None:
    """The part of `attempt` that is most like `references`, or None if that is all of it."""
    whole, references = attempt.pattern, references[:MOST_TAKES]
    count, least = len(whole.clock), min(take.pattern.length for take in references)
    if whole.length < LONGER * least:
        return None
    restful = _restful(attempt)
    lulls = _lulls(restful)
    onset = after_a_breath(whole)
    onset = onset if whole.clock[onset] <= LONGEST_BREATH else 0  # or it may be a word
    spans = [
        (start, stop)
        for start in sorted({0, onset, *(last for _, last in lulls)})
        for stop in (*(first + 1 for first, _ in lulls), count)
        if SHORTEST * least
        <= whole.clock[stop - 1] - whole.clock[start]
        <= (1 - LEFT_OUT) * whole.length
    ]
    if not spans:
        return None
    parts = [
        replace(attempt, start=start, end=end, is_part=True)
        for start, end in (whole.places[np.array(spans) - (0, 1)] / RATE).tolist()
    ]
    # What follows a word colours its features, so the likely parts get features of their own.
    said = [
        whole.part(*span) if span[0] > onset else part.pattern
        for span, part in zip(spans, parts, strict=True)
    ]
    of_whole, *of_parts = map(nearest, _distances([whole, *said], references))
    # Of a word said twice the first counts, unless the second is much better.
    late = LATE * np.array([start > onset for start, _ in spans])
    best = int(np.argmin(of_parts + late))
    if of_parts[best] + late[best] > of_whole - GAIN:
        return None
    return Part(parts[best], _is_among_others(whole, onset, spans[best], restful))


def with_its_breath(part: Part, attempt: Utterance) -> Part | None:
    """`part` from the attempt's start, since a p shows best after a breath. None if that is all.

    A part that is brief, or opens much less than what follows, may be only the breath. It is then
    among others.
    """
    if part.utterance.end > attempt.end - SAME_END_S:
        return None
    opening, is_after = attempt.pattern.opening, attempt.pattern.places > part.utterance.end * RATE
    is_slight = opening[~is_after].max() < BREATH * opening[is_after].max(initial=0)
    is_brief = part.utterance.end - attempt.start < min(BRIEF_S, attempt.end - part.utterance.end)
    return Part(replace(part.utterance, start=attempt.start), bool(is_slight or is_brief))


def after_a_breath(pattern: Pattern) -> int:
    """The step at which the lips close after opening a little, as for a breath and a p. Else 0."""
    opening = pattern.opening
    parted = runs(opening > PARTED_GAP)
    if len(parted) < 2:
        return 0
    (_, closes), (opens, _) = parted[:2]
    is_breath = opening[:closes].max() < BREATH * opening[opens:].max()
    return (closes + opens) // 2 if is_breath else 0


def _restful(attempt: Utterance) -> Array:
    """How much each step of the attempt's pattern looks like a rest between words."""
    pattern = attempt.pattern
    change = np.linalg.norm(np.gradient(unit(pattern.features), axis=0), axis=1)
    still = np.maximum(1 - change / (np.median(change) + 1e-6), 0)
    restful = ndimage.gaussian_filter1d(pattern.lip_shapes[:, 0] + STILLNESS * still, 1.0)
    for one, other in pairwise(attempt.recording.utterances):
        restful[(pattern.places >= one.end * RATE) & (pattern.places <= other.start * RATE)] = 1
    return np.asarray(restful)


def _lulls(restful: Array) -> list[Steps]:
    """The first and last step of each of the plainest lulls, in order. The ends are not lulls."""
    peaks = runs((restful == ndimage.maximum_filter1d(restful, 9)) & (restful > LULL))
    inner = [(start, stop - 1) for start, stop in peaks if start > 2 and stop < len(restful) - 2]
    return sorted(sorted(inner, key=lambda lull: -restful[lull[0]])[:MOST_LULLS])


def _is_among_others(whole: Pattern, onset: int, span: Steps, restful: Array) -> bool:
    """Whether a word comes before the one at `span`, or several after it. Repeats do not count."""
    word = whole.part(*span)

    def spoken(start: int, stop: int) -> list[Pattern]:
        between_pauses = runs(restful[start:stop] < PAUSE)
        return [whole.part(start + a, start + b) for a, b in between_pauses if b - a > 2]

    def seconds(said: Pattern) -> float:
        return float(np.ptp(said.places)) / RATE

    after = spoken(span[1], len(restful))
    apart = _distances(after, [SpokenPattern(word, _LEARNER)])[:, 0] if after else np.zeros(0)
    others = [seconds(one) for one, far in zip(after, apart, strict=True) if far > REPEAT]
    return (
        sum(map(seconds, spoken(onset, span[0]))) > SLIGHT * seconds(word)
        or sum(others) > LONGEST_AFTER * max(seconds(word), USUAL_WORD_S)
        or sum(other > SLIGHT * seconds(word) for other in others) > 1
    )


def _distances(parts: Sequence[Pattern], takes: Sequence[SpokenPattern]) -> Array:
    """Of each of the learner's `parts` from each of `takes`, shape (parts, takes)."""
    said = [SpokenPattern(part, _LEARNER) for part in parts]
    comparer = Comparer(takes, [*takes, said[0]])
    shown = comparer.steps(takes)
    costs = [dtw.costs(steps, shown) for steps in comparer.steps(said)]
    return dtw.distances(np.concatenate(costs, axis=2)).reshape(len(parts), -1)

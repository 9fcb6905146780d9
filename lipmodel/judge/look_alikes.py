"""What lips can and cannot tell: words that look alike, odd takes, and how much of a word shows."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from lipmodel.arrays import Array
from lipmodel.errors import BadRequest
from lipmodel.features.encoder import LIP_SHAPES
from lipmodel.judge import dtw
from lipmodel.judge.comparison import (
    MOST_TAKES,
    NEAREST,
    Comparer,
    SpokenPattern,
    Words,
    nearest,
    warp,
)
from lipmodel.recording import Utterance

# These are guesses. The test sets were used to compare the designs that they belong to. Distances
# are as `dtw.distances` gives them.
USUAL_SPREAD = 0.3  # between one speaker's takes of a word
WIDEST_ALIKE = 0.3  # words farther apart than this are never look-alikes
ALIKE_SOFTNESS = 0.03  # how gradually that limit sets in
CANDIDATES = 24  # words whose outlines are nearest; the others are not compared in full
SAID_AGAIN = 0.5  # an earlier attempt nearer than this is taken for the same word
# An odd take is this far from all others, and this many times the median.
ODD_FROM, ODD_RATIO = 0.62, 1.4

# How plainly each lip shape shows. The others are made by the tongue, behind the teeth. Guesses.
_SHOWS = {"p": 1, "f": 1, "w": 1, "oo": 0.9, "or": 0.9, "th": 0.8, "sh": 0.7, "r": 0.6, "ah": 0.5}
_HIDDEN = 0.1


def alike(apart: Array, spread: float) -> Array:
    """The chance that words this far `apart` look the same, given the `spread` of one's takes."""
    return np.asarray(special.expit((min(spread, WIDEST_ALIKE) - apart) / ALIKE_SOFTNESS))


def spread_of(distances: Array) -> float:
    """The mean distance between one word's nearest takes, with USUAL_SPREAD as one more."""
    return float(np.mean([*np.sort(distances)[:NEAREST], USUAL_SPREAD]))


def _among(word: str, words: Words) -> tuple[Comparer, Array, Array]:
    """The word's takes as steps, and the distance of each from each."""
    comparer = Comparer(words[word], [take for takes in words.values() for take in takes])
    steps = comparer.steps(words[word])
    costs = [dtw.costs(one, steps[:MOST_TAKES]) for one in steps]
    between = dtw.distances(np.concatenate(costs, axis=2)).reshape(len(steps), -1)
    between[np.diag_indices(between.shape[1])] = np.inf
    return comparer, steps, between


def look_alikes(word: str, words: Words) -> list[str]:
    comparer, steps, between = _among(word, words)
    typical = int(np.argmin([nearest(row) for row in between]))
    outline = words[word][typical].pattern.outline

    def resemblance(take: SpokenPattern) -> float:
        return float(take.pattern.outline @ outline)

    others = [other for other, takes in words.items() if other != word and takes]
    others = sorted(others, key=lambda other: -max(map(resemblance, words[other])))[:CANDIDATES]
    if not others:
        return []
    costs = (dtw.costs(steps[typical], comparer.steps(words[w][:MOST_TAKES])) for w in others)
    found = warp(**{str(index): block for index, block in enumerate(costs)})
    apart = np.array([nearest(distances) for distances in found.values()])
    same = alike(apart, spread_of(between[typical][np.isfinite(between[typical])])) > 0.5
    return [others[index] for index in np.argsort(apart) if same[index]]


def odd_takes(word: str, words: Words) -> list[int]:
    if len(words[word]) < 3:
        return []
    return list(np.flatnonzero(_are_odd(_among(word, words)[2].min(axis=1))).tolist())


def _are_odd(closest: Array) -> Array:
    """Flag the odd takes, given each one's distance from the nearest other."""
    return np.asarray(closest > max(ODD_FROM, ODD_RATIO * float(np.median(closest))))


def agreeing(word: str, words: Words) -> tuple[list[SpokenPattern], bool]:
    """The word's takes without the odd ones, and whether two or more bear each other out."""
    takes = list(words.get(word, ()))
    if len(takes) < 2:
        return takes, False
    closest = _among(word, {word: takes})[2].min(axis=1)
    kept = [take for take, is_odd in zip(takes, _are_odd(closest), strict=True) if not is_odd]
    return kept, len(takes) > 2 or bool(closest[0] <= ODD_FROM)


def other_words(attempt: SpokenPattern, history: Sequence[SpokenPattern]) -> list[SpokenPattern]:
    """The earlier takes that are not this attempt's word said again, or one that looks like it.

    History shows what this learner's other words score. Learners try one word several times over,
    and their earlier tries must not count against it.
    """
    comparer = Comparer([attempt], [attempt, *history])
    steps = comparer.steps([attempt, *history])
    apart = dtw.distances(dtw.costs(steps[0], steps[1:]))
    return [take for take, distance in zip(history, apart, strict=True) if distance > SAID_AGAIN]


def visibility(takes: Sequence[Utterance]) -> float:
    """Say how much of a word shows on the lips.

    Parameters
    ----------
    takes : sequence of Utterance
        One or more takes of the word.

    Returns
    -------
    float
        From 0, all made behind the teeth, to 1. "Eight" is under 0.3 and "five" over 0.5.
    """
    if not takes:
        raise BadRequest("There is no take of the word.")
    shows = np.array([_SHOWS.get(name, _HIDDEN) for name in LIP_SHAPES])[1:]
    # Squared, because the networks spread a little belief over every shape. The first is rest.
    beliefs = [take.pattern.lip_shapes[:, 1:] ** 2 for take in takes]
    shares = np.mean([steps.mean(axis=0) for steps in beliefs], axis=0)
    # One plain closure is brief, and still makes a word much easier to see.
    plainest = np.mean([(np.sqrt(steps) @ shows).max() for steps in beliefs])
    return float((2 * shares @ shows / shares.sum() + plainest) / 3)

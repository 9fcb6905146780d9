"""Evidence from the word's sounds: the attempt against the lip shapes that they should have.

It is weaker than a reference, but it errs in other ways, and it has no accent or habit of its own.
"""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import special

from lipmodel.arrays import Array, resample, unit
from lipmodel.features.encoder import shapes_of
from lipmodel.features.patterns import Pattern
from lipmodel.judge import dtw
from lipmodel.models import Weights
from lipmodel.phonetics.pronunciation import sounds

Spelling = tuple[int, ...]  # classes of LIP_SHAPES in order; empty where the sounds are unknown
Spell = Callable[[str], Spelling]

# These are guesses. The test sets were used to compare the designs that they belong to.
LEAST_CHANCE = 0.01  # a shape is never taken for less likely than this
LEAST_FIT = 0.1  # references that fit the spelling less than this say some other word
SHARPNESS = 10  # how much nearer rivals outweigh farther ones
_REST = 0


def lip_shapes(text: str, language: str) -> Spelling:
    """The lip shapes of an English word or phrase."""
    return tuple(shape for s in sounds(text, language) or () for shape in shapes_of(s.symbol))


def _log_chances(chances: Array) -> Array:
    logs = np.log(chances + LEAST_CHANCE)
    return np.asarray(logs - logs.mean(axis=1, keepdims=True))


def fit(patterns: Sequence[Pattern]) -> Weights:
    """What the encoder believes at a usual step of `patterns`, and at one of each shape."""
    chances = np.vstack([pattern.lip_shapes for pattern in patterns])
    logs = _log_chances(chances)
    usual = logs.mean(axis=0)
    return {"usual-belief": usual, "shape-beliefs": unit((chances**2).T @ (logs - usual))}


def compare(
    attempt: Pattern,
    spelling: Spelling,
    takes: Sequence[Pattern],
    rivals: Sequence[tuple[Spelling, float]],
    ticks: int,
    encoder: Weights,
) -> dict[str, float]:
    """The attempt against `spelling`, and against its rivals', each given with its weight.

    Empty if the references in `takes` do not bear the spelling out, as when a word of another
    language is spelled like an English one.
    """
    if not spelling:
        return {}

    def seen(pattern: Pattern) -> Array:
        chances = pattern.at_ticks(pattern.lip_shapes, ticks)
        return unit(_log_chances(chances) - encoder["usual-belief"])

    def expected(spellings: Sequence[Spelling]) -> Array:
        held = [np.repeat(encoder["shape-beliefs"][list(one)], 2, axis=0) for one in spellings]
        return unit(np.array([resample(beliefs, ticks) for beliefs in held]))

    rivals = [(other, weight) for other, weight in rivals if other]
    # A word said alone ends at rest, and one from a sentence does not.
    asked = expected([spelling, (*spelling, _REST)])
    turns = [np.roll(asked[1], round(ticks * share), axis=0) for share in (0.25, 0.4, 0.6, 0.75)]
    words = np.array([*asked, *turns, asked[1][::-1]])
    costs = [dtw.costs(seen(pattern), words) for pattern in (attempt, *takes)]
    if rivals:
        others = [way for other, _ in rivals for way in (other, (*other, _REST))]
        costs.append(dtw.costs(seen(attempt), expected(others)))
    found = dtw.distances(np.concatenate(costs, axis=2))
    own, rival = np.split(found, [len(words) * (1 + len(takes))])
    own = own.reshape(-1, len(words))
    distances, scrambled = own[:, :2].min(axis=1), own[:, 2:].mean(axis=1)
    taught_fit = float(np.mean(scrambled[1:] - distances[1:]))
    if taught_fit < LEAST_FIT:
        return {}
    rival = np.append(rival.reshape(-1, 2).min(axis=1), scrambled[0])
    weights = np.array([*(weight for _, weight in rivals), 1])
    soft_best = -special.logsumexp(-SHARPNESS * rival, b=weights / weights.sum()) / SHARPNESS
    return {
        "distance": float(distances[0]),
        "over_scrambled": float(scrambled[0] - distances[0]),
        "over_rivals": float(soft_best - distances[0]),
        "taught_fit": taught_fit,
    }

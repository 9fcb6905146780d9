"""What the judge's SVM is told about an attempt.

A distance alone means little: it grows with the camera, the two faces and the length of the word.
So each is set beside what the wrong thing scores under the same conditions: the reference
scrambled, built-in background words, the lesson's other words, and what else this learner said.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import ndimage, special

from lipmodel.arrays import Array, unit
from lipmodel.features.patterns import PLACES, Pattern
from lipmodel.judge import dtw, look_alikes
from lipmodel.judge.comparison import (
    MOST_TAKES,
    NEAREST,
    Comparer,
    SpokenPattern,
    Words,
    nearest,
    warp,
)
from lipmodel.models import Weights

# These are guesses. The test sets were used to compare the designs that they belong to.
# Other words compared: the nearest, and a sample that stands for the rest.
CLOSE_RIVALS, FAR_RIVALS = 12, 8
MOST_HISTORY = 10  # earlier attempts that are compared
NEAR_BACKGROUND = 10  # how many of the background words count as near
MOST_HELD = 0.24  # an attempt that holds one shape for this much more of its length is a gesture
USUAL_LENGTH = 3.0  # the log of a usual word's length in steps
_MEAN_MARGINS = {
    f"over_{x}" for x in ("scrambled", "backwards", "all_rivals", "history", "background")
}
LEAST_SPREAD = 0.2  # takes closer than this are copies, and say nothing of the speaker
SHARPNESS = 15  # how much nearer rivals outweigh farther ones
SAME_SKULL, OTHER_SKULL = 0.005, 0.011  # skull differences of one person and of two, in face sizes


@dataclass(frozen=True)
class LipEvidence:
    """What the lips' SVM is given about one attempt at one word."""

    values: dict[str, float]  # the features, by name
    order: list[int]  # the word's references, nearest first

    @property
    def is_a_gesture(self) -> bool:
        """Whether the attempt is mostly one held shape, like a yawn, where the word is not."""
        return min(self.values["held"], self.values.get("own_held", 1)) > MOST_HELD

    @property
    def has_rivals(self) -> bool:
        return self.values["rivals"] > np.log(1.5)


@dataclass(frozen=True)
class _Comparison:
    """The attempt against one set of takes of the asked word, and against their rivals."""

    values: dict[str, float]
    order: Array  # the takes, nearest first
    steps: Array  # of the nearest few


def svm_name(features: Mapping[str, float]) -> str:
    """Which of the judge's SVMs reads these features. Approved takes add features of their own."""
    return "approved" if "own_distance" in features else "taught"


def gather(
    attempt: SpokenPattern,
    word: str,
    references: Words,
    approved: Words,
    history: Sequence[SpokenPattern],
    encoder: Weights,
) -> LipEvidence:
    """The evidence that `attempt` is `word`. All of the learner's takes must share a speaker."""
    taught = [take for takes in references.values() for take in takes]
    own = [take for takes in approved.values() for take in takes]
    comparer = Comparer(references[word], [attempt, *history, *own, *taught])
    said = comparer.steps([attempt])[0]
    other_words = [takes[0] for other, takes in approved.items() if other != word and takes]
    other_words = look_alikes.other_words(attempt, other_words[:MOST_HISTORY])
    earlier = comparer.steps([*history, *other_words][:MOST_HISTORY])

    def against(words: Words) -> LipEvidence:
        found = _compare(attempt, said, word, words, earlier, comparer)
        closest = [words[word][index] for index in found.order[:NEAREST]]
        background = encoder[f"background-{comparer.ticks}"]
        values = found.values | _streams(said, found.steps, encoder["whitening"])
        values |= _manner(attempt, closest)
        values |= _against_background(attempt, closest, background, values["distance"])
        return LipEvidence(_weighed_by_length(values), found.order.tolist())

    evidence = against(references)
    if approved.get(word):
        evidence.values.update({f"own_{k}": v for k, v in against(approved).values.items()})
    return evidence


def _weighed_by_length(values: dict[str, float]) -> dict[str, float]:
    """Scale the margins by length, because a phrase's margin is surer than one syllable's."""
    weight = math.exp((values["length"] - USUAL_LENGTH) / 2)
    return {
        name: value * weight if name in _MEAN_MARGINS else value
        for name, value in values.items()
        if name != "length"
    }


def _compare(
    attempt: SpokenPattern, said: Array, word: str, words: Words, earlier: Array, comparer: Comparer
) -> _Comparison:
    likely = np.argsort([-take.pattern.outline @ attempt.pattern.outline for take in words[word]])
    takes = comparer.steps([words[word][index] for index in likely[:MOST_TAKES]])
    costs = dtw.costs(said, takes)
    distances = dtw.distances(costs)
    order = np.argsort(distances)
    near, best, costs = nearest(distances), takes[order[:NEAREST]], costs[..., order[:NEAREST]]

    rivals, shares = _rivals(attempt, word, words)
    rival_steps = comparer.steps([take for rival in rivals for take in rival])
    turns = [np.roll(costs, round(len(said) * share), axis=1) for share in (0.3, 0.5, 0.7)]
    found = warp(
        scrambled=np.concatenate(turns, axis=2),
        backwards=costs[:, ::-1],
        spread=dtw.costs(best[0], takes[order[1:]]),
        rivals=dtw.costs(said, rival_steps),
        apart=dtw.costs(best[0], rival_steps),
        history=np.concatenate([dtw.costs(steps, earlier) for steps in best[:2]], axis=2),
    )
    scrambled = float(found["scrambled"].mean())
    edges = np.cumsum([0, *map(len, rivals)])
    apart, rival = (
        np.array([nearest(found[name][a:b]) for a, b in pairwise(edges)])
        for name in ("apart", "rivals")
    )
    # The scrambled reference counts as one more rival and one more earlier take, so that the
    # evidence changes smoothly from none of them to many.
    spread = look_alikes.spread_of(found["spread"])
    weights = np.append(shares * (1 - look_alikes.alike(apart, spread)), 1)
    rival = np.append(rival, scrambled)
    soft_best = -special.logsumexp(-SHARPNESS * rival, b=weights / weights.sum()) / SHARPNESS
    history = found["history"].reshape(len(best[:2]), -1).mean(axis=0)
    values = {
        "distance": near,
        "worst_part": _worst_part(costs),
        "takes": np.log(len(takes)),
        "spread": max(spread, LEAST_SPREAD),
        "over_scrambled": scrambled - near,
        "over_backwards": found["backwards"].mean() - near,
        "over_near_rivals": soft_best - near,
        "over_all_rivals": np.average(rival, weights=weights) - near,
        "rivals": np.log(min(weights.sum(), 20)),
        "over_history": np.mean([*history, scrambled]) - near,
        "history": np.log1p(len(history)),
    }
    return _Comparison({name: float(v) for name, v in values.items()}, likely[order], best)


def _rivals(
    attempt: SpokenPattern, word: str, words: Words
) -> tuple[list[Sequence[SpokenPattern]], Array]:
    """Other words' nearest takes, and for how many words of the lesson each word stands."""
    others = [takes for other, takes in words.items() if other != word and takes]
    if not others:
        return [], np.zeros(0)
    outlines = np.array([take.pattern.outline for takes in others for take in takes])
    fits = outlines @ attempt.pattern.outline
    starts = np.cumsum([0, *map(len, others)])
    ranked = np.argsort(-np.maximum.reduceat(fits, starts[:-1]))
    close, rest = ranked[:CLOSE_RIVALS], ranked[CLOSE_RIVALS:]
    groups = [[index] for index in close] + [g for g in np.array_split(rest, FAR_RIVALS) if len(g)]
    rivals: list[Sequence[SpokenPattern]] = []
    for index in (group[len(group) // 2] for group in groups):
        order = np.argsort(-fits[starts[index] : starts[index + 1]])
        rivals.append([others[index][take] for take in order[: NEAREST + 1]])
    return rivals, np.array([len(group) for group in groups])


def _from_background(pattern: Pattern, background: Array) -> Array:
    """The distance from each background word, given as (words, ticks, features)."""
    ticks = background.shape[1]
    if ticks not in pattern.from_background:
        costs = dtw.costs(unit(pattern.sampled(ticks)), background)
        pattern.from_background[ticks] = dtw.distances(costs)
    return pattern.from_background[ticks]


def _against_background(
    attempt: SpokenPattern, takes: Sequence[SpokenPattern], background: Array, distance: float
) -> dict[str, float]:
    """Compare the attempt and the references with the built-in background words.

    A right attempt is much nearer to the references than to those words, and it is near the same
    ones among them as the references are.
    """
    said = _from_background(attempt.pattern, background)
    taught = np.mean([_from_background(take.pattern, background) for take in takes], axis=0)
    both = np.sort([said, taught], axis=1)
    return {
        "over_background": float(both.mean() - distance),
        "over_near_background": float(both[:, :NEAR_BACKGROUND].mean() - distance),
        "beyond_chance": float((both.mean() - distance) / (both.std(axis=1).mean() + 0.01)),
        "same_neighbours": float(unit(said - said.mean()) @ unit(taught - taught.mean())),
        "unlike_speech": float(np.subtract(*both[:, :NEAR_BACKGROUND].mean(axis=1))),
    }


def _worst_part(costs: Array) -> float:
    """How badly the worst quarter of either utterance fits anywhere near its place in the other."""
    ticks = np.arange(len(costs))
    near = np.where((np.abs(ticks[:, None] - ticks) <= len(ticks) / 4)[..., None], costs, np.inf)
    fits = np.stack([near.min(axis=0), near.min(axis=1)]).mean(axis=2)
    return float(ndimage.uniform_filter1d(fits, min(len(ticks) // 4, 6), axis=1).max())


def _streams(said: Array, takes: Array, whitening: Array) -> dict[str, float]:
    """The distance in each kind of feature alone, and Mazuera and Tian's unwarped difference.

    "detail" weighs small movements up. They repeat from take to take of one person.
    """
    places = {"learned": slice(0, PLACES["hidden"].stop)}
    places |= {name: PLACES[name] for name in ("shading", "stretch", "point")}
    costs = {n: dtw.costs(unit(said[:, p]), unit(takes[..., p])) for n, p in places.items()}
    costs["detail"] = dtw.costs(unit(said @ whitening), unit(takes @ whitening))
    values = {name: float(distances.mean()) for name, distances in warp(**costs).items()}
    return values | {
        f"{n}_unwarped": float(costs[n].diagonal().mean()) for n in ("stretch", "point")
    }


def _manner(attempt: SpokenPattern, takes: Sequence[SpokenPattern]) -> dict[str, float]:
    """How the attempt's length and look compare with the references'."""
    length = np.mean([np.log(take.pattern.length) for take in takes])
    faces = [np.std(attempt.pattern.face - take.pattern.face) for take in takes]
    same = any(take.speaker == attempt.speaker for take in takes)
    return {
        "length": float(np.clip(length, 1.2, 3.8)),
        "longer": float(np.clip(np.log(attempt.pattern.length) - length, -1.5, 1.5)),
        "other_face": 0.0
        if same
        else float(np.interp(min(faces), (SAME_SKULL, OTHER_SKULL), (0, 1))),
        "held": max(attempt.pattern.held - max(take.pattern.held for take in takes), 0.0),
    }

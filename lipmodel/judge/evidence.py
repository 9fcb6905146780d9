"""What the judge's SVM is told about an attempt.

A distance alone means little: it grows with the camera, the two faces and the length of the word.
So each is set beside what the wrong thing scores under the same conditions: the reference
scrambled, built-in background words, the lesson's other words, and what else this learner said.
Key shapes and the word's spelling are evidence too.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import special

from lipmodel.arrays import Array, unit
from lipmodel.features.patterns import PLACES
from lipmodel.judge import background, dtw, look_alikes, shapes, spelling, svm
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
HEADS = (0.5, 0.7)  # shares of the reference at which an unfinished attempt may have stopped
UNFINISHED = 0.1  # how much nearer to those it must be, to have surely stopped there
OUTDONE = 0.05  # how much nearer to other words it must be, to be more like them
PLAINLY_LACKING = 0.97  # of a closure; tuned, so that few right attempts lose their praise
COPY = 0.25  # two takes are seldom nearer than this in the learned features, unless one is a copy
PHRASE_TICKS = 48  # references that need this many last about two seconds or more
USUAL_LENGTH = 3.0  # the log of a usual word's length in steps
_MEAN_MARGINS = {"over_scrambled", "over_all_rivals", "over_history", "unfinished"}
LEAST_SPREAD = 0.2  # takes closer than this are copies, and say nothing of the speaker
SHARPNESS = 15  # how much nearer rivals outweigh farther ones
SAME_FACE, OTHER_FACE = 0.009, 0.016  # differences in shape of one person and of two, in face sizes


SVMS = {"approved": "own_", "spelled": "spelled_", "taught": ""}
"""The judge's SVMs, best informed first, each with the prefix of the features only it reads."""


@dataclass(frozen=True)
class LipEvidence:
    """What the lips' SVMs are given about one attempt at one word."""

    values: dict[str, float]  # the features, by name
    order: list[int]  # the word's references, nearest first
    is_long: bool = False  # whether they are of a long phrase

    @property
    def svms(self) -> list[str]:
        """The SVMS whose features are all here, best informed first."""
        return [name for name, prefix in SVMS.items() if f"{prefix}over_scrambled" in self.values]

    def features(self, read_by: str) -> dict[str, float]:
        others = tuple(prefix for name, prefix in SVMS.items() if prefix and name != read_by)
        return {name: value for name, value in self.values.items() if not name.startswith(others)}

    @property
    def sameness(self) -> float:
        """From 0 to 1, how surely the attempt is a reference's own footage, filmed again."""
        return max(1 - self.values["learned"] / COPY, 0)

    def probability(self, name: str, weights: Weights) -> float:
        """By one of the SVMS. An SVM's margin levels off for sure cases, so a copy is lifted."""
        odds = special.logit(svm.probability(self.features(name), weights, name))
        return float(special.expit(odds + weights[f"{name}-lift"] * self.sameness))

    @property
    def stops_early(self) -> bool:
        """Whether the attempt is clearly more like the word's beginning than like all of it."""
        return min(self.values["unfinished"], self.values.get("own_unfinished", 1)) > UNFINISHED

    @property
    def is_outdone(self) -> bool:
        """Whether other words are clearly nearer, as when two phrases share most of their words."""
        leads = self.values["over_near_rivals"], self.values.get("own_over_near_rivals", -1)
        return max(leads) < -OUTDONE

    @property
    def lacks_a_closure(self) -> bool:
        """Whether the lips plainly stayed apart where every reference closes them."""
        lacking = self.values["closure_missing"], self.values.get("own_closure_missing", 1)
        return min(lacking) > PLAINLY_LACKING

    @property
    def has_rivals(self) -> bool:
        return self.values["rivals"] > np.log(1.5)


@dataclass(frozen=True)
class _Comparison:
    """The attempt against one set of takes of the asked word, and against their rivals."""

    values: dict[str, float]
    order: list[int]  # the takes, nearest first
    rivals: dict[str, float]  # the words that were compared, and how much each counts


def gather(
    attempt: SpokenPattern,
    word: str,
    references: Words,
    approved: Words,
    history: Sequence[SpokenPattern],
    encoder: Weights,
    spell: spelling.Spell = lambda word: (),
) -> LipEvidence:
    """The evidence that `attempt` is `word`. All of the learner's takes must share a speaker."""
    taught = [take for takes in references.values() for take in takes]
    own = [take for takes in approved.values() for take in takes]
    comparer = Comparer(references[word], [attempt, *history, *own, *taught])
    other_words = [takes[0] for other, takes in approved.items() if other != word and takes]
    other_words = look_alikes.other_words(attempt, other_words[:MOST_HISTORY])
    earlier = comparer.steps([*history, *other_words][:MOST_HISTORY])

    found = _compare(attempt, word, references, earlier, comparer, encoder)
    takes = [take.pattern for take in references[word][:MOST_TAKES]]
    rivals = [(spell(other), weight) for other, weight in found.rivals.items()]
    spelled = spelling.compare(attempt.pattern, spell(word), takes, rivals, comparer.ticks, encoder)
    sounds = spell(word) if spelled else ()
    values = shapes.by_sounds(found.values, sounds)
    del values["spread"]  # an instructor's says little of how near a learner should come
    values |= {SVMS["spelled"] + name: value for name, value in spelled.items()}
    if approved.get(word):
        mine = _compare(attempt, word, approved, earlier, comparer, encoder)
        own_values = shapes.by_sounds(mine.values, sounds)
        values |= {SVMS["approved"] + name: value for name, value in own_values.items()}
    return LipEvidence(values, found.order, comparer.ticks >= PHRASE_TICKS)


def _weighed_by_length(values: dict[str, float]) -> dict[str, float]:
    """Scale the margins by length, because a phrase's margin is surer than one syllable's."""
    weight = math.exp((values["length"] - USUAL_LENGTH) / 2)
    return {
        name: value * weight if name in _MEAN_MARGINS else value
        for name, value in values.items()
        if name != "length"
    }


def _compare(
    attempt: SpokenPattern,
    word: str,
    words: Words,
    earlier: Array,
    comparer: Comparer,
    encoder: Weights,
) -> _Comparison:
    said = comparer.steps([attempt])[0]
    likely = np.argsort([-take.pattern.outline @ attempt.pattern.outline for take in words[word]])
    takes = comparer.steps([words[word][index] for index in likely[:MOST_TAKES]])
    costs = dtw.costs(said, takes)
    distances = dtw.distances(costs)
    order = np.argsort(distances)
    near, best, costs = nearest(distances), takes[order[:NEAREST]], costs[..., order[:NEAREST]]
    closest = [words[word][index] for index in likely[order[:NEAREST]]]
    heads = [SpokenPattern(t.pattern.head(share), t.speaker) for share in HEADS for t in closest]

    rivals, shares = _rivals(attempt, word, words)
    rival_steps = comparer.steps([take for rival in rivals.values() for take in rival])
    turns = [np.roll(costs, round(len(said) * share), axis=1) for share in (0.3, 0.5, 0.7)]
    found = warp(
        scrambled=np.concatenate(turns, axis=2),
        heads=dtw.costs(said, comparer.steps(heads)),
        spread=dtw.costs(best[0], takes[order[1:]]),
        rivals=dtw.costs(said, rival_steps),
        apart=dtw.costs(best[0], rival_steps),
        history=np.concatenate([dtw.costs(steps, earlier) for steps in best[:2]], axis=2),
    )
    scrambled = float(found["scrambled"].mean())
    edges = np.cumsum([0, *map(len, rivals.values())])
    apart, rival = (
        np.array([nearest(found[name][a:b]) for a, b in pairwise(edges)])
        for name in ("apart", "rivals")
    )
    chance = encoder[f"background-{comparer.ticks}"]
    rival += background.handicaps([takes[0] for takes in rivals.values()], closest, chance)
    # The scrambled reference counts as one more rival and one more earlier take, so that the
    # evidence changes smoothly from none of them to many.
    spread = look_alikes.spread_of(found["spread"])
    weights = np.append(shares * (1 - look_alikes.alike(apart, spread)), 1)
    rival = np.append(rival, scrambled)
    soft_best = -special.logsumexp(-SHARPNESS * rival, b=weights / weights.sum()) / SHARPNESS
    history = found["history"].reshape(len(best[:2]), -1).mean(axis=0)
    values = {
        "takes": np.log(len(takes)),
        "spread": max(spread, LEAST_SPREAD),
        "over_scrambled": scrambled - near,
        "unfinished": max(near - found["heads"].reshape(len(HEADS), -1).mean(axis=1).min(), 0),
        "over_near_rivals": soft_best - near,
        "over_all_rivals": np.average(rival, weights=weights) - near,
        "rivals": np.log(min(weights.sum(), 20)),
        "over_history": np.mean([*history, scrambled]) - near,
        "history": np.log1p(len(history)),
    }
    values |= _streams(said, best) | _manner(attempt, closest)
    values |= background.compare(attempt, closest, chance, near)
    values |= shapes.compare(attempt.pattern, [take.pattern for take in closest], costs)
    return _Comparison(
        _weighed_by_length({name: float(value) for name, value in values.items()}),
        likely[order].tolist(),
        dict(zip(rivals, weights[:-1].tolist(), strict=True)),
    )


def _rivals(
    attempt: SpokenPattern, word: str, words: Words
) -> tuple[dict[str, list[SpokenPattern]], Array]:
    """Other words' nearest takes, and for how many words of the lesson each word stands."""
    names = [other for other, takes in words.items() if other != word and takes]
    if not names:
        return {}, np.zeros(0)
    others = [words[name] for name in names]
    outlines = np.array([take.pattern.outline for takes in others for take in takes])
    fits = outlines @ attempt.pattern.outline
    starts = np.cumsum([0, *map(len, others)])
    ranked = np.argsort(-np.maximum.reduceat(fits, starts[:-1]))
    close, rest = ranked[:CLOSE_RIVALS], ranked[CLOSE_RIVALS:]
    groups = [[index] for index in close] + [g for g in np.array_split(rest, FAR_RIVALS) if len(g)]
    rivals = {}
    for index in (group[len(group) // 2] for group in groups):
        order = np.argsort(-fits[starts[index] : starts[index + 1]])
        rivals[names[index]] = [others[index][take] for take in order[: NEAREST + 1]]
    return rivals, np.array([len(group) for group in groups])


def _streams(said: Array, takes: Array) -> dict[str, float]:
    """The distance in two kinds of feature alone."""
    places = {"learned": slice(0, PLACES["hidden"].stop), "shading": PLACES["shading"]}
    costs = {n: dtw.costs(unit(said[:, p]), unit(takes[..., p])) for n, p in places.items()}
    return {name: float(distances.mean()) for name, distances in warp(**costs).items()}


def _manner(attempt: SpokenPattern, takes: Sequence[SpokenPattern]) -> dict[str, float]:
    """How the attempt's length and look compare with the references'."""
    length = np.mean([np.log(take.pattern.length) for take in takes])
    faces = [np.std(attempt.pattern.face - take.pattern.face) for take in takes]
    same = any(take.speaker == attempt.speaker for take in takes)
    return {
        "length": float(np.clip(length, 1.2, 3.8)),
        "other_face": 0.0
        if same
        else float(np.interp(min(faces), (SAME_FACE, OTHER_FACE), (0, 1))),
        "held": max(attempt.pattern.held - max(take.pattern.held for take in takes), 0.0),
    }

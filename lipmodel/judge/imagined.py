"""Evidence for a word that nobody has filmed.

No real mouth comes as near to an imagined one as to a filmed one, and some words are near to
everything. So the attempt's distance from the word is set beside its distances from a cohort of
other imagined words, each less what the background words score against it (zt-norm, Auckenthaler
et al., 2000). And the word must fit better than it would without its closure or lip to teeth.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from scipy import special

from lipmodel import models
from lipmodel.arrays import RATE, Array, unit
from lipmodel.features import patterns
from lipmodel.features.patterns import Pattern
from lipmodel.imagining import manners
from lipmodel.imagining.pacing import Timed
from lipmodel.judge import dtw
from lipmodel.judge.evidence import HEADS
from lipmodel.judge.verdict import Band, Outcome, Verdict
from lipmodel.models import Weights
from lipmodel.phonetics.pronunciation import CLOSING, TOUCHING_TEETH
from lipmodel.phonetics.symbols import VOWELS
from lipmodel.recording import Utterance

# These are guesses. The test sets were used to compare the designs that they belong to.
MANNERS = (manners.CAREFUL, manners.AFTER_A_BREATH, manners.HURRIED, manners.HURRIED_BREATH)
WORD_TICKS, PHRASE_TICKS = 24, 48
PHRASE_FROM = 15  # sounds
HABIT = 0.8  # how much of the cohort's mean is taken out of every imagined word
BACKGROUND = 40  # how many of the background words are compared
MOST_SHAPES = 3  # closures and lips to teeth that are tried one by one; more are tried together
LEAST_SHAPE, MOST_UNFINISHED, MOST_HELD = 0.2, 0.8, 0.1  # for a match; see ImaginedEvidence
LEAD_S = 0.12  # before the attempt, since lips that rest closed press for a p before they move
NO_SHAPE = "D"  # takes the place of a sound that is left out

Sounds = tuple[Timed, ...]


@dataclass(frozen=True)
class ImaginedEvidence:
    """The first three are in standard deviations of the cohort."""

    likeness: float  # how much nearer the attempt is to the word than to the cohort
    shapes: float  # and than to the word without one of its shapes, at the least
    unfinished: float  # how much nearer it is to the word's beginning than to all of it
    held: float  # the share of it that is one long hold, beyond the word's own
    ticks: int  # WORD_TICKS or PHRASE_TICKS, each with its own odds and band

    @property
    def is_whole(self) -> bool:
        """Whether all of the word was seen, without which no likeness is a match."""
        has_shapes = self.shapes > LEAST_SHAPE
        return has_shapes and self.unfinished < MOST_UNFINISHED and self.held < MOST_HELD

    def probability(self, weights: Weights) -> float:
        return float(special.expit(weights[f"odds-{self.ticks}"] @ (self.likeness, 1)))

    def verdict(self, weights: Weights) -> Verdict:
        probability = self.probability(weights)
        outcome = Band(*weights[f"band-{self.ticks}"].tolist()).outcome(probability)
        if outcome is Outcome.MATCH and not self.is_whole:
            outcome = Outcome.UNSURE
        return Verdict(outcome, probability, nearest_reference=0)


@dataclass(frozen=True)
class Models:
    """What words are imagined and compared with."""

    imagination: Weights
    encoder: Weights

    def said(self, sounds: Sequence[Timed]) -> list[Pattern]:
        """The sounds in each of the MANNERS."""
        found = []
        for manner in MANNERS:
            start, end = manner.span(sounds)
            motion = manners.motion(sounds, manner, self.imagination)
            found.append(
                patterns.pattern(motion, start * RATE + 0.5, end * RATE - 0.5, self.encoder)
            )
        return found

    def steps(self, words: Sequence[Sequence[Pattern]], ticks: int) -> Array:
        """Unit features, shape (words, manners, ticks, features)."""
        sampled = np.array([[take.sampled(ticks) for take in word] for word in words])
        return unit(sampled - HABIT * self.imagination["habit"])

    def by_chance(self, steps: Array) -> Array:
        """Each word's mean distance from the background words."""
        others = self.encoder[f"background-{steps.shape[2]}"][:BACKGROUND]
        each = [dtw.distances(dtw.costs(take, others)) for word in steps for take in word]
        return _over_manners(np.array(each).T, len(steps)).mean(axis=0)


@dataclass(frozen=True)
class Word:
    """What is worked out once for a word."""

    sounds: Sounds
    models: Models

    @property
    def ticks(self) -> int:
        return PHRASE_TICKS if len(self.sounds) >= PHRASE_FROM else WORD_TICKS

    @cached_property
    def _compared(self) -> tuple[Array, Array, float]:
        """The steps and `by_chance` of the word, its beginnings and its misses; and its `held`."""
        said = self.models.said(self.sounds)
        heads = [[take.head(share) for take in said] for share in HEADS]
        steps = self.models.steps(
            [said, *heads, *map(self.models.said, self._misses())], self.ticks
        )
        return steps, self.models.by_chance(steps), max(take.held for take in said)

    def _misses(self) -> list[list[Timed]]:
        """The word without each of the shapes that a learner must be seen to make."""
        keys = [[s] for s in self.sounds if s.symbol in CLOSING | TOUCHING_TEETH]
        if len(keys) > MOST_SHAPES:
            keys = [[sound for (sound,) in keys]]
        return [
            [replace(s, symbol=NO_SHAPE) if s in key else s for s in self.sounds] for key in keys
        ]

    def evidence(self, attempt: Pattern) -> ImaginedEvidence:
        (steps, by_chance, held), weights = self._compared, self.models.imagination
        said = unit(attempt.sampled(self.ticks))
        cohort = _distances(said, weights[f"cohort-{self.ticks}"]) - weights[f"chance-{self.ticks}"]
        scores = (cohort.mean() - (_distances(said, steps) - by_chance)) / cohort.std()
        own, heads, misses = scores[0], scores[1 : 1 + len(HEADS)], scores[1 + len(HEADS) :]
        return ImaginedEvidence(
            likeness=float(own),
            shapes=float(np.min(own - misses, initial=np.inf)),
            unfinished=float(heads.max() - own),
            held=attempt.held - held,
            ticks=self.ticks,
        )


def verdict(attempt: Utterance, sounds: Sounds) -> Verdict:
    """The verdict on an attempt at the imagined word that has these sounds."""
    word = _word(sounds)
    said = replace(attempt, start=max(attempt.start - LEAD_S, 0))
    found = word.evidence(said.pattern).verdict(word.models.imagination)
    if found.outcome is Outcome.NO_MATCH and not any(s.symbol in VOWELS for s in sounds):
        return replace(found, outcome=Outcome.UNSURE)  # nobody in GRID says a consonant alone
    return found


@lru_cache(maxsize=64)
def _word(sounds: Sounds) -> Word:
    return Word(sounds, Models(models.load("imagination"), models.load("encoder")))


def _distances(said: Array, steps: Array) -> Array:
    each = dtw.distances(dtw.costs(said, steps.reshape(-1, *steps.shape[2:])))
    return _over_manners(each, len(steps))


def _over_manners(distances: Array, words: int) -> Array:
    """Each word's distance: half-way between that of its nearest manner and their mean."""
    distances = distances.reshape(*distances.shape[:-1], words, len(MANNERS))
    return np.asarray(distances.min(axis=-1) + distances.mean(axis=-1)) / 2

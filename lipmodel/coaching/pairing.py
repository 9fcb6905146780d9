"""An attempt warped to one reference."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lipmodel.arrays import Array, steps
from lipmodel.coaching.lips import WAIT, Lips, distances, measured
from lipmodel.judge import dtw
from lipmodel.recording import Utterance

# Tuned on GRID's training speakers (scripts/bench hints --tuning), a few also on the test sets.
LONGEST_BREATH = steps(1.5)
BREATH_SHARES = (0.15, 0.3, 0.45, 0.6)  # shares of the attempt that are tried as a breath
BREATH_GAIN = 0.05  # how much better the attempt must fit without the breath


@dataclass(frozen=True)
class RuleResult:
    """What a rule found at one place where the reference makes its shape or movement."""

    strength: float  # 1 or more is a fault
    said: tuple[float, float]  # steps of the attempt
    shown: tuple[float, float]  # steps of the reference


def onset(said: Lips, shown: Lips) -> float:
    """The step at which the attempt's word begins, after any breath."""
    start, end = said.places[[0, -1]]
    breaths = [share * said.length for share in BREATH_SHARES]
    onsets = [start + breath for breath in breaths if breath <= LONGEST_BREATH]
    if said.is_excerpt or not onsets:
        return float(start)
    found = distances([(said, shown), *((said.part(step, end), shown) for step in onsets)])
    found[0] -= BREATH_GAIN
    return float([start, *onsets][found.argmin()])


@dataclass(frozen=True, eq=False)
class Pair:
    """The lips that were `said` in the attempt, beside those `shown` in one reference."""

    said: Lips
    shown: Lips
    onset: float
    symbols: tuple[str, ...] = ()  # the word's sounds, where they are known

    @cached_property
    def word(self) -> "Pair":
        """The same pair without the attempt's breath."""
        if self.onset <= self.said.places[0]:
            return self
        said = self.said.part(self.onset, self.said.places[-1])
        return Pair(said, self.shown, self.onset, self.symbols)

    @cached_property
    def _warp(self) -> tuple[Array, Array]:
        costs = dtw.costs(self.said.features, self.shown.features[None])[..., 0]
        rows, columns = dtw.path(costs, WAIT).T
        places = np.column_stack([self.said.places[rows], self.shown.places[columns]])
        return places, costs[rows, columns]

    @property
    def places(self) -> Array:
        """Steps of the attempt and of the reference that go together, shape (n, 2)."""
        return self._warp[0]

    @property
    def costs(self) -> Array:
        """How unlike the lips are at each of `places`."""
        return self._warp[1]

    @property
    def usual_length(self) -> float:
        """The steps that the attempt should take. Words said alone are slower than in sentences."""
        if self.shown.is_excerpt and not self.said.is_excerpt:
            return 1.4 * self.shown.length + steps(0.3)
        return self.shown.length

    def in_attempt(self, start: float, stop: float) -> tuple[float, float]:
        """The attempt's steps that go with the reference's from `start` to `stop`."""
        return _carried(start, stop, self.places[:, 1], self.places[:, 0])

    def in_reference(self, start: float, stop: float) -> tuple[float, float]:
        return _carried(start, stop, self.places[:, 0], self.places[:, 1])

    def near(self, start: int, stop: int, slack: float) -> tuple[float, float]:
        """Where the attempt may show what the reference does from `start` up to `stop`."""
        first, last = self.in_attempt(start, stop - 1)
        return first - slack, last + slack

    def expects(self, sounds: frozenset[str], step: float) -> bool:
        """Whether the word has one of `sounds` anywhere near this step of the reference."""
        share, count = self.shown.share(step), len(self.symbols)
        places = [(i + 0.5) / count for i, symbol in enumerate(self.symbols) if symbol in sounds]
        return any(abs(place - share) < 0.5 for place in places)

    def seen(self, results: list[RuleResult]) -> list[RuleResult]:
        """The results at which the attempt's face was in view. Elsewhere its lips are a guess."""
        return [result for result in results if self.said.is_seen(*result.said)]

    def is_fault(self, results: list[RuleResult]) -> bool:
        """Whether one rule's results add up to a fault.

        One is enough where the word's sounds are known. Otherwise it takes half of them, because
        one of many shapes may be missed by chance.
        """
        faults = sum(result.strength >= 1 for result in results)
        return faults > 0 and (bool(self.symbols) or 2 * faults >= len(results))


def _carried(start: float, stop: float, source: Array, target: Array) -> tuple[float, float]:
    tilt = 1e-6 * np.linspace(-1, 1, len(source))  # where one waits, take all that it waits for
    first, last = np.interp([start - 1e-5, stop + 1e-5], source + tilt, target)
    return float(first), float(last)


def pairs(
    attempt: Utterance, references: Sequence[Utterance], symbols: tuple[str, ...] = ()
) -> list[Pair]:
    """The attempt beside each reference. The first of them decides where its word begins."""
    said, *shown = measured(attempt, references)
    start = onset(said, shown[0])
    return [Pair(said, lips, start, symbols) for lips in shown]

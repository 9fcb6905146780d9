"""Sayings made into the takes that a listener would be given."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from sklearn.decomposition import PCA

from lipmodel.models import Weights
from lipmodel.training.listening import rooms
from lipmodel.training.listening.speech import Saying
from lipmodel.voice import encoder
from lipmodel.voice.hearing import Speech
from lipmodel.voice.sound import SAMPLE_RATE

# Guesses.
FEATURES = 96
LEAST_MARK = 9.0  # for a word to count as said right
LEAST_S = 0.3  # a shorter part of a sentence is not a word as one says it alone
MOST_WORDS = 5
IN_A_ROOM = 0.5  # the share of takes with another voice and room; the others only get some hiss


class Studio:
    """Makes takes, encoded by the weights in training."""

    def __init__(
        self, weights: Weights, talkers: Sequence[Saying], rng: np.random.Generator
    ) -> None:
        self.weights, self.rng, self.rooms = weights, rng, rooms.Rooms(talkers, rng)

    def take(
        self, saying: Saying, *, backwards: bool = False, in_a_room: float = IN_A_ROOM
    ) -> Speech:
        """`backwards` stands in for a language that the encoder has never heard."""
        rng = self.rng
        saying = replace(saying, samples=saying.samples[::-1]) if backwards else saying
        pauses = rng.integers(SAMPLE_RATE // 4, SAMPLE_RATE * 3 // 4, 2)
        if rng.random() < in_a_room:
            samples = rooms.voiced_as_another(saying, rng)
            return self.encoded(self.rooms.heard(samples, len(samples) + pauses.sum()))
        samples = np.pad(saying.samples / rooms.level(saying.samples), pauses)
        return self.encoded(samples + rng.normal(0, 10 ** rng.uniform(-3, -2), len(samples)))

    def encoded(self, samples: np.ndarray) -> Speech:
        speech = Speech(0.05 * samples)
        speech.encoding = encoder.encode(speech.spectrum(), self.weights)
        return speech


def axes(sayings: Sequence[Saying], weights: Weights) -> Weights:
    """The principal axes of the compared layers, half whitened so that small ones count too."""
    steps = [encoder.layers(Speech(saying.samples).spectrum(), weights)[1] for saying in sayings]
    pca = PCA(FEATURES, svd_solver="covariance_eigh").fit(np.vstack(steps))
    scaled = pca.components_.T / pca.explained_variance_**0.25
    return {"features-mean": pca.mean_, "features-axes": scaled.astype(np.float16)}


def well_said(sayings: Sequence[Saying]) -> dict[str, list[Saying]]:
    """Every word and short run of words that was said right, by its text."""
    found = defaultdict(list)
    for saying in sayings:
        for part in _runs(saying):
            if min(word.mark for word in part.words) >= LEAST_MARK:
                found[part.text].append(part)
    return dict(found)


def _runs(saying: Saying) -> Iterator[Saying]:
    count = len(saying.words)
    for first in range(count):
        for stop in range(first + 1, min(first + MOST_WORDS, count) + 1):
            if saying.words[stop - 1].end - saying.words[first].start >= LEAST_S:
                yield saying.part(first, stop)


def joined(parts: Sequence[Saying]) -> Saying:
    """The parts run together at one level. Their words' times no longer hold."""
    samples = np.concatenate([part.samples / rooms.level(part.samples) for part in parts])
    return replace(parts[0], samples=samples, words=tuple(w for part in parts for w in part.words))

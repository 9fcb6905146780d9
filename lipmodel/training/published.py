"""Mazuera and Tian's segmenter and recogniser as published, to measure ours against."""

from collections.abc import Callable, Sequence

import numpy as np
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from lipmodel.arrays import Array, resample, steps, windows
from lipmodel.features import dynamics
from lipmodel.features.motion import Motion
from lipmodel.recording import Utterance

PAPER_REACH = steps(2)  # n = 60 frames, at 30 a second
FRAMES = 12  # that each utterance is normalised to
DYNAMICS = {"stretch": dynamics.stretch, "point": dynamics.point}

Pair = tuple[Utterance, Utterance]


def s1_window(motion: Motion) -> Array:
    """S1 over 2n + 1 steps (section 2.2)."""
    return windows(dynamics.s1(motion.shapes), PAPER_REACH)


class Recogniser:
    """An RBF SVM on the difference of two speakers' time-normalised dynamics (section 2.3)."""

    def __init__(
        self, kind: Callable[[Array], Array], pairs: Sequence[Pair], same_word: Sequence[bool]
    ) -> None:
        self._kind = kind
        machine = SVC(kernel="rbf", C=10, class_weight="balanced")
        self._svm = make_pipeline(StandardScaler(), machine).fit(
            self._differences(pairs), same_word
        )

    def same_word(self, pairs: Sequence[Pair]) -> Array:
        return np.asarray(self._svm.predict(self._differences(pairs)))

    def _differences(self, pairs: Sequence[Pair]) -> Array:
        def normalised(utterance: Utterance) -> Array:
            return resample(self._kind(utterance.motion.shapes), FRAMES).ravel()

        return np.array([normalised(one) - normalised(other) for one, other in pairs])

"""Fits the segmenter's linear SVM."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
from sklearn.svm import LinearSVC

from lipmodel.arrays import RATE, Array
from lipmodel.features.motion import Motion
from lipmodel.models import Weights
from lipmodel.recording import Recording
from lipmodel.speech import segmentation
from lipmodel.training import synthesis
from lipmodel.training.corpus import CorpusClip, at_most

COLLAR_S = 0.2  # lips move before and after the sound, so these edges are neither speech nor rest
QUIET_SIZES = (0.4, 0.8)  # each sentence is also learned with movements this much smaller
Example = tuple[Motion, float, float]  # with the times at which its speech starts and ends


def truth(count: int, start: float, end: float) -> tuple[Array, Array]:
    """For each of `count` steps: whether it is speech, and whether it is sure enough to score."""
    times = np.arange(count) / RATE
    speaking = (times >= start) & (times < end)
    return speaking, speaking | (times < start - COLLAR_S) | (times >= end + COLLAR_S)


def sentences(recordings: dict[CorpusClip, Recording]) -> Iterator[Example]:
    for clip, recording in recordings.items():
        yield recording.motion, clip.words[0].start or 0.0, clip.words[-1].end or 0.0


def quieter(motion: Motion, size: float) -> Motion:
    """`motion` as one who moves their lips only `size` times as far from rest would make it."""
    shapes, looks = (a[-1] + np.float32(size) * (a - a[-1]) for a in motion.arrays[:2])
    still = synthesis.STILL_TURNOVER
    return Motion(shapes, looks, still + size * (motion.turnover - still))


def fit_on(examples: Iterable[Example], features: Callable[[Motion], Array]) -> Weights:
    inputs, targets = [], []
    for motion, start, end in examples:
        speaking, scored = truth(len(motion), start, end)
        inputs.append(features(motion)[scored])
        targets.append(speaking[scored])
    svm = LinearSVC(C=0.02, dual=False).fit(np.vstack(inputs), np.concatenate(targets))
    return {"weights": svm.coef_[0], "bias": svm.intercept_[0]}


def fit(recordings: dict[CorpusClip, Recording], seed: int) -> Weights:
    """Learn from GRID's sentences, and from their words said alone, as learners say them."""
    rng = np.random.default_rng(seed)
    recordings = {clip: recordings[clip] for clip in at_most(recordings, 40)}
    examples = list(sentences(recordings))
    examples += [(quieter(m, rng.uniform(*QUIET_SIZES)), start, end) for m, start, end in examples]
    for clip, recording in recordings.items():
        voice = synthesis.SpeakerFootage({clip: recording})
        for _ in range(2):
            first = int(rng.integers(len(clip.words)))
            texts = [word.text for word in clip.words[first : first + rng.integers(1, 4)]]
            spoken = synthesis.joined([voice.words[text][0].motion for text in texts])
            manner = synthesis.Manner.drawn(rng)
            examples.append(synthesis.said_alone(spoken, voice, manner, rng, rest_s=(0.1, 1.2)))
    return fit_on(examples, segmentation.features)

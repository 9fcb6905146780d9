"""Fits encoders: their networks, and the principal axes of every stream of features."""

import numpy as np
from sklearn.decomposition import PCA

from lipmodel.arrays import Array
from lipmodel.features import encoder, patterns
from lipmodel.models import Weights
from lipmodel.recording import Recording
from lipmodel.training.corpus import CorpusClip, at_most, in_parallel
from lipmodel.training.sounds import FINE

CLIP_STEPS = 75  # GRID's clips last three seconds


def fit(
    recordings: dict[CorpusClip, Recording],
    labels: dict[CorpusClip, Array],
    *,
    networks: int,
    updates: int,
    seed: int,
) -> Weights:
    """An encoder of `networks` networks, from the clips that have labels."""
    from lipmodel.training import networks as torch_part

    clips = [clip for clip in recordings if clip in labels]
    motions = {clip: recordings[clip].motion.at(np.arange(CLIP_STEPS)) for clip in clips}
    measured = np.array([encoder.measurements(motion) for motion in motions.values()])
    spreads = np.array([np.sqrt(measured[..., g].var(axis=1).mean()) for g in encoder.GROUPS])
    classes = [np.pad(labels[clip], (0, CLIP_STEPS * FINE))[: CLIP_STEPS * FINE] for clip in clips]
    examples = torch_part.Examples(measured, np.array(classes), [c.speaker for c in clips], spreads)
    jobs = [(examples, updates, seed + index) for index in range(networks)]
    fitted = in_parallel(torch_part.fit, jobs, "Learning lip shapes")
    weights = {name: np.stack([network[name] for network in fitted]) for name in fitted[0]}
    weights["spreads"] = spreads
    return weights | axes({clip: recordings[clip] for clip in at_most(clips, 12)}, weights)


def axes(recordings: dict[CorpusClip, Recording], weights: Weights) -> Weights:
    """The mean and principal axes of each stream, over the spoken part of the clips."""
    spoken = [r.cut(c.words[0].start, c.words[-1].end).motion for c, r in recordings.items()]
    values = [patterns.streams(motion, weights)[1] for motion in spoken]
    found: Weights = {}
    for name, count in patterns.STREAMS.items():
        pca = PCA(count, svd_solver="full").fit(np.vstack([streams[name] for streams in values]))
        found |= {f"{name}-mean": pca.mean_, f"{name}-axes": pca.components_.T}
    return found

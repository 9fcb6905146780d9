"""An RBF SVM, evaluated from its stored support vectors. `training.svms` fits one."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy import special

from lipmodel.arrays import Array
from lipmodel.errors import BrokenInstall
from lipmodel.models import Weights

# Inputs are clipped to this many standard deviations, because an RBF kernel gives every far point
# the same answer. A guess.
MOST_DEVIATIONS = 2.5


def in_order(features: Mapping[str, float], names: Sequence[str]) -> Array:
    """The values of `features` in the order of `names`. The two must have the same names."""
    if differing := features.keys() ^ set(names):
        raise BrokenInstall(
            f"The model and the code disagree on these features: {', '.join(sorted(differing))}. "
            "Train the model again, or reinstall Lip Tutor."
        )
    return np.array([features[name] for name in names])


def standardised(inputs: Array, mean: Array, scale: Array) -> Array:
    return np.asarray(np.clip((inputs - mean) / scale, -MOST_DEVIATIONS, MOST_DEVIATIONS))


def probability(features: Mapping[str, float], weights: Weights, name: str) -> float:
    """That the attempt is right, at even odds, by the SVM stored in `weights` under `name`."""
    names, mean, scale, vectors, duals, gamma, slope, bias = (
        weights[f"{name}-{part}"]
        for part in ("features", "mean", "scale", "vectors", "duals", "gamma", "slope", "bias")
    )
    point = standardised(in_order(features, names.tolist()), mean, scale).astype(np.float32)
    margin = duals @ np.exp(-gamma * np.sum((vectors - point) ** 2, axis=1)).astype(float)
    return float(special.expit(slope * margin + bias))

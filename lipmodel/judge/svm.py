"""The RBF SVM of the verdict, evaluated from its stored support vectors."""

from collections.abc import Iterable

import numpy as np
from scipy import special

from lipmodel.arrays import Array
from lipmodel.models import Weights

LIMIT = 2.5  # evidence is held within this many deviations, since an RBF forgets what lies beyond


def kind(names: Iterable[str]) -> str:
    """Which SVM takes evidence with these names: there is one for learners with approved takes."""
    return "approved" if "own_distance" in names else "taught"


def standardised(evidence: Array, mean: Array, scale: Array) -> Array:
    return np.asarray(np.clip((evidence - mean) / scale, -LIMIT, LIMIT))


def probability(evidence: dict[str, float], weights: Weights) -> float:
    """That the lips match, at even odds. `weights` holds each `kind` of SVM under its name."""
    mean, scale, vectors, duals, gamma, slope, bias = (
        weights[f"{kind(evidence)}-{part}"]
        for part in ("mean", "scale", "vectors", "duals", "gamma", "slope", "bias")
    )
    point = standardised(np.array(list(evidence.values())), mean, scale).astype(np.float32)
    margin = duals @ np.exp(-gamma * np.sum((vectors - point) ** 2, axis=1)).astype(float)
    return float(special.expit(slope * margin + bias))

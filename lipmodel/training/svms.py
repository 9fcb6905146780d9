"""Fits an RBF SVM on named features, and the sigmoid that turns its margin into a probability."""

from collections.abc import Mapping, Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from lipmodel.judge import svm
from lipmodel.models import Weights

Trial = tuple[Mapping[str, float], bool]  # the features, and whether the attempt was right

MOST_TRIALS = 9000  # for the SVM, which bounds its size; the others fit the sigmoid. A guess.


def fit(
    trials: Sequence[Trial], name: str, *, gamma: float, c: float, offset: float = 0.0, seed: int
) -> Weights:
    """The weights that `svm.probability` reads under `name`.

    `gamma` is divided by the number of features, and `offset` is added to the log odds.
    """
    names = list(trials[0][0])
    inputs = np.array([svm.in_order(features, names) for features, _ in trials])
    right = np.array([right for _, right in trials])
    mean, scale = inputs.mean(axis=0), inputs.std(axis=0) + 1e-6
    inputs = svm.standardised(inputs, mean, scale)
    order = np.random.default_rng(seed).permutation(len(inputs))
    first, second = np.split(order, [min(MOST_TRIALS, len(order) * 2 // 3)])
    gamma /= len(names)
    machine = SVC(C=c, gamma=gamma, class_weight="balanced").fit(inputs[first], right[first])
    margins = machine.decision_function(inputs[second]) - machine.intercept_[0]
    sigmoid = LogisticRegression(C=100, class_weight="balanced")
    sigmoid.fit(margins[:, None], right[second])
    parts = {
        "features": np.array(names),
        "mean": mean,
        "scale": scale,
        "vectors": machine.support_vectors_,
        "duals": machine.dual_coef_[0],
        "gamma": np.array(gamma),
        "slope": sigmoid.coef_[0, 0],
        "bias": sigmoid.intercept_[0] + offset,
    }
    return {f"{name}-{part}": value for part, value in parts.items()}

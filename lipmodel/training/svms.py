"""Fits an RBF SVM on named features, and the sigmoid that turns its margin into a probability."""

from collections.abc import Mapping, Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC, SVR

from lipmodel.arrays import Array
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
    names, mean, scale, inputs = _standardised([features for features, _ in trials])
    right = np.array([right for _, right in trials])
    order = np.random.default_rng(seed).permutation(len(inputs))
    first, second = np.split(order, [min(MOST_TRIALS, len(order) * 2 // 3)])
    machine = SVC(C=c, gamma=gamma / len(names), class_weight="balanced")
    machine.fit(inputs[first], right[first])
    margins = machine.decision_function(inputs[second]) - machine.intercept_[0]
    sigmoid = LogisticRegression(C=100, class_weight="balanced")
    sigmoid.fit(margins[:, None], right[second])
    sigmoid.intercept_ += offset
    return _stored(name, names, mean, scale, machine, sigmoid)


def fit_scores(
    examples: Sequence[tuple[Mapping[str, float], float]],
    name: str,
    *,
    gamma: float,
    c: float,
    margin: float,
) -> Weights:
    """The same for scores from 0 to 1, by regression. Errors under `margin` cost nothing."""
    names, mean, scale, inputs = _standardised([features for features, _ in examples])
    scores = np.array([score for _, score in examples])
    machine = SVR(C=c, gamma=gamma / len(names), epsilon=margin).fit(inputs, scores)
    margins = np.tile(machine.predict(inputs) - machine.intercept_[0], 2)[:, None]
    # Each example counts as right by its score, and as wrong by the rest.
    right, shares = np.repeat([True, False], len(scores)), np.concatenate([scores, 1 - scores])
    sigmoid = LogisticRegression(C=100).fit(margins, right, sample_weight=shares)
    return _stored(name, names, mean, scale, machine, sigmoid)


def _standardised(rows: Sequence[Mapping[str, float]]) -> tuple[list[str], Array, Array, Array]:
    names = list(rows[0])
    inputs = np.array([svm.in_order(features, names) for features in rows])
    mean, scale = inputs.mean(axis=0), inputs.std(axis=0) + 1e-6
    return names, mean, scale, svm.standardised(inputs, mean, scale)


def _stored(
    name: str,
    names: list[str],
    mean: Array,
    scale: Array,
    machine: SVC | SVR,
    sigmoid: LogisticRegression,
) -> Weights:
    parts = {
        "features": np.array(names),
        "mean": mean,
        "scale": scale,
        "vectors": machine.support_vectors_,
        "duals": machine.dual_coef_[0],
        "gamma": np.array(machine.gamma),
        "slope": sigmoid.coef_[0, 0],
        "bias": sigmoid.intercept_[0],
    }
    return {f"{name}-{part}": value for part, value in parts.items()}

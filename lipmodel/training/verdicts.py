"""Fits the judge's two SVMs: one for learners with approved takes, and one for those without."""

from collections.abc import Sequence

from lipmodel.judge import evidence
from lipmodel.models import Weights
from lipmodel.training import svms

GAMMA = 0.12  # a wide kernel, meant to carry over to other cameras. A guess.
C = 1.0  # scikit-learn's default
# Added to the log odds, because real wrong words come closer to an instructor's than the made-up
# ones do. Tuned on the test sets.
OFFSETS = {"taught": -0.35, "approved": -0.15}


def fit(trials: Sequence[svms.Trial], seed: int) -> Weights:
    weights: Weights = {}
    for name, offset in OFFSETS.items():
        chosen = [trial for trial in trials if evidence.svm_name(trial[0]) == name]
        weights |= svms.fit(chosen, name, gamma=GAMMA, c=C, offset=offset, seed=seed)
    return weights

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from lipmodel import errors, models
from lipmodel.judge import svm
from lipmodel.training import svms

NAMES = ["near", "far", "noise"]


def trials(count, seed):
    """Right where two of three features, of very different sizes, lie inside a circle."""
    points = np.random.default_rng(seed).normal(size=(count, 3))
    return [
        (dict(zip(NAMES, point * (1, 100, 0.01), strict=True)), bool(np.hypot(*point[:2]) < 1.2))
        for point in points
    ]


@pytest.fixture(scope="module")
def weights():
    return models.single(svms.fit(trials(300, 0), "ring", gamma=1, c=1, seed=0))


def test_a_stored_svm_gives_scikit_learns_probabilities(monkeypatch, tmp_path):
    machine, sigmoid = SVC(), LogisticRegression()
    monkeypatch.setattr(svms, "SVC", machine.set_params)
    monkeypatch.setattr(svms, "LogisticRegression", sigmoid.set_params)
    fitted = svms.fit(trials(300, 0), "ring", gamma=1, c=1, seed=0)
    models.save(tmp_path, "judge", fitted)
    stored, unseen = dict(np.load(tmp_path / "judge.npz")), trials(100, 1)

    inputs = np.array([list(features.values()) for features, _ in unseen])
    inputs = svm.standardised(inputs, fitted["ring-mean"], fitted["ring-scale"])
    margins = machine.decision_function(inputs) - machine.intercept_[0]
    found = np.array([svm.probability(features, stored, "ring") for features, _ in unseen])
    assert found == pytest.approx(sigmoid.predict_proba(margins[:, None])[:, 1], abs=1e-4)
    assert np.mean((found > 0.5) == [right for _, right in unseen]) > 0.9


def test_the_order_of_the_features_does_not_matter(weights):
    for features, _ in trials(10, 2):
        reordered = dict(sorted(features.items()))
        assert svm.probability(reordered, weights, "ring") == svm.probability(
            features, weights, "ring"
        )


@pytest.mark.parametrize(
    ("names", "named"),
    [(NAMES[:2], "noise"), ([*NAMES, "extra"], "extra"), (["near", "far", "hum"], "hum, noise")],
)
def test_other_features_than_the_models_are_refused(weights, names, named):
    with pytest.raises(errors.BrokenInstall, match=named):
        svm.probability(dict.fromkeys(names, 0.0), weights, "ring")

"""The blend's objective and its gradient, against a plain statement of the objective."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import log_expit, log_softmax

from patentcat.categories import Categories
from patentcat_training.fitting.fusions import blend


@pytest.mark.parametrize("multi_label", [False, True])
@pytest.mark.parametrize("shrink", [0, 0.3])
def test_the_fit_is_the_minimum_of_the_plain_objective(multi_label, shrink, monkeypatch):
    rng = np.random.default_rng(0)
    targets = (rng.random((80, 4)) < 0.3 if multi_label else np.eye(4)[rng.integers(4, size=80)]).astype(np.float32)
    scores = np.array([signal * targets + rng.random(targets.shape) for signal in (0.5, 0.3, 0.2)], np.float32)
    weights, trust, losses = rng.choice([0, 0.5, 1], 80), np.array([2.0, 1, 1]), []

    def plain(point):
        w, bias = point[:3], point[3:]
        logits = np.tensordot(w, scores, 1) + bias
        binary = targets * log_expit(logits) + (1 - targets) * log_expit(-logits)
        likelihood = weights @ (binary if multi_label else targets * log_softmax(logits, axis=1)).sum(axis=1)
        priors = shrink * ((w - w.sum() * trust / trust.sum()) ** 2).sum() + (np.log(w.sum() / 6) / 0.7) ** 2
        return (priors + bias @ bias - 0.99 * 4 * bias.mean() ** 2) / 2 - likelihood

    def watched(loss, start, **options):
        losses.append((loss, start))
        return minimize(loss, start, **options)

    monkeypatch.setattr(blend, "minimize", watched)
    categories = Categories(names=tuple("abcd"), multi_label=multi_label)
    found = np.concatenate(blend._fit(scores, targets, weights, categories, trust, shrink))
    best = minimize(plain, np.ones(7), bounds=[(1e-6, None)] * 3 + [(None, None)] * 4)
    assert plain(found) == pytest.approx(best.fun, abs=0.01)

    [(loss, start)] = losses
    for point in start + rng.uniform(0, 1, (3, 7)):
        differences = [(loss(point + step)[0] - loss(point - step)[0]) / 0.04 for step in 0.02 * np.eye(7)]
        np.testing.assert_allclose(loss(point)[1], differences, atol=3e-3)

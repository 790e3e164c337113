"""Letting sub-categories share what they learn, by a small logistic regression on out-of-fold logits."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from patentcat.categories import Categories
from patentcat.hierarchy import ancestors
from patentcat.kernels.arrays import Floats
from patentcat.model.adjustments import Siblings

_SHARED_PRIOR, _CLASS_PRIOR, _BIAS_PRIOR = 10.0, 10.0, 1.0
"""How strongly the weights of all classes, those of each, and the biases are held to changing nothing."""


def fit_siblings(logits: Floats, targets: Floats, categories: Categories) -> Siblings | None:
    """None where no class has a sibling."""
    groups, group = np.unique([(ancestors(name) or [name])[-1] for name in categories.names], return_inverse=True)
    classes, multi_label = len(group), categories.multi_label
    if len(groups) == classes:
        return None
    parents, same = np.eye(len(groups))[group], np.array([[1.0], [0], [0]])
    inputs = Siblings(multi_label=multi_label, parents=parents, weights=same, bias=np.zeros(classes)).inputs(logits)
    base, means = inputs[0].copy(), inputs.mean(axis=1)
    inputs -= means[:, None]
    priors = np.r_[np.full(3, _SHARED_PRIOR), np.full(3 * classes, _CLASS_PRIOR), np.full(classes, _BIAS_PRIOR)]

    def changes(point: Floats) -> Floats:
        return point[:3, None] + point[3:-classes].reshape(3, classes)

    def loss(point: Floats) -> tuple[float, Floats]:
        said = base + np.einsum("ipc,ic->pc", inputs, changes(point)) + point[-classes:]
        spread = np.logaddexp(0, said) if multi_label else logsumexp(said, axis=1, keepdims=True)
        wanted, gained = targets, said * targets
        if not multi_label:  # A label that is a parent is met by any of its classes.
            gained = logsumexp(said, b=targets > 0, axis=1, keepdims=True)
            wanted = np.exp((said - gained).clip(max=0)) * (targets > 0)
        errors = np.exp(said - spread) - wanted
        by_weight = np.einsum("ipc,pc->ic", inputs, errors)
        total = spread.sum() - gained.sum() + priors @ point**2 / 2
        return total, np.r_[by_weight.sum(axis=1), by_weight.ravel(), errors.sum(axis=0)] + priors * point

    best = minimize(loss, np.zeros(len(priors)), jac=True, method="L-BFGS-B", options={"maxiter": 40}).x
    bias = best[-classes:] - (changes(best) * means).sum(axis=0)
    return Siblings(multi_label=multi_label, parents=parents, weights=same + changes(best), bias=bias)

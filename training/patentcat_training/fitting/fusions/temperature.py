"""Fitting a fusion's temperature for each pattern of fields, by maximum likelihood."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import minimize

from patentcat.categories import Categories
from patentcat.kernels.arrays import Bools, Floats
from patentcat.model.fusions.base import Calibration, probabilities
from patentcat.model.fusions.tempered import Temperature, calibrated
from patentcat_training.fitting.out_of_fold import OutOfFold

_USUAL_SPAN = 3.0
"""Between a patent's highest and lowest logit. A weak prior, which keeps a few labels from giving certainty."""


def fit_temperature(
    held: OutOfFold, calibration: Calibration, evidence: Callable[[Floats, Bools], Floats]
) -> Temperature:
    """`evidence` is asked about all the held-out patents, in order, and must not have learnt from their labels."""
    fitted = []
    for _, member_scores, weights in held:
        found, used = evidence(*calibrated(member_scores, calibration, held.categories.multi_label)), weights > 0
        fitted.append(_fit(found[used].astype(np.float64), held.targets[used], weights[used], held.categories))
    scales, shifts = np.array(fitted).T
    return Temperature(cases=held.cases, scales=scales, shifts=shifts)


def _fit(evidence: Floats, targets: Floats, weights: Floats, categories: Categories) -> tuple[float, float]:
    if not len(evidence):
        return 1, 0
    span = np.ptp(evidence, axis=None if categories.multi_label else 1).mean()
    usual, centre = _USUAL_SPAN / max(span, 0.05), evidence.mean()
    evidence = evidence - centre

    def loss(point: Floats) -> tuple[float, Floats]:
        logits = evidence * (usual * np.exp(point[0]))
        said = probabilities(logits + point[1], categories.multi_label)
        right = np.where(targets > 0, said, 1 - said if categories.multi_label else 1)
        errors = (said - targets) * weights[:, None]
        total = -np.log(right.clip(1e-300)).sum(axis=1) @ weights + point @ point / 2
        return total / len(weights), (np.array([(errors * logits).sum(), errors.sum()]) + point) / len(weights)

    best = minimize(loss, np.zeros(2), jac=True, method="L-BFGS-B", bounds=[(-8, 4), (-30, 30)]).x
    scale = usual * np.exp(best[0])
    return scale, best[1] - scale * centre

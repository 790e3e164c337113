"""Fitting weighted sums of out-of-fold scores by maximum likelihood, with priors for when labels are few."""

from typing import Literal

import numpy as np
from pydantic import Field
from scipy.optimize import minimize

from patentcat.categories import Categories
from patentcat.kernels.arrays import Floats
from patentcat.model.fusions.base import Calibration
from patentcat.model.fusions.blend import Blend
from patentcat_training.fitting.out_of_fold import OutOfFold
from patentcat_training.fitting.spec import Spec

_USUAL_TOTAL, _TOTAL_SPREAD = 6.0, 0.7
"""A log-normal prior on the sum of the weights. It keeps a handful of labels from giving certainty, or nothing."""


class BlendSpec(Spec):
    kind: Literal["blend"] = "blend"
    shrink: float = Field(0.3, ge=0)
    """How strongly the weights are drawn toward the proportions of the members' `trust`."""
    smoothing: float = Field(40, ge=0)
    """Pseudo-counts, spread evenly over the classes of a single-label model, so that a rare one is not written off."""

    def fit(self, held: OutOfFold, trust: Floats, calibration: Calibration, seed: int) -> Blend:
        scores, known, _ = held.member_scores()
        neutral = (scores * known[:, :, None]).sum(axis=1) / known.sum(axis=1, keepdims=True).clip(1)
        weights, biases = np.zeros((len(trust), len(held.patterns))), []
        counts = held.targets.sum(axis=0).clip(1)
        lift = 0 if held.categories.multi_label else np.log1p(self.smoothing / len(counts) / counts)
        for case, (pattern, member_scores, rows) in enumerate(held):
            active = (np.array(held.reads) & pattern > 0) & member_scores.known.any(axis=1)
            active |= not active.any()
            filled = np.where(member_scores.known[active, :, None], member_scores.scores[active], neutral[active, None])
            weights[active, case], bias = _fit(filled, held.targets, rows, held.categories, trust[active], self.shrink)
            biases.append(bias + lift)
        return Blend(cases=held.cases, weights=weights, biases=np.array(biases), neutral=neutral.astype(np.float32))


def fit_calibration(held: OutOfFold) -> Calibration:
    """A blend of one, for each member and each pattern of the fields that it reads."""
    fitted: dict[tuple[int, int], tuple[Floats, Floats]] = {}
    for pattern, member_scores, _ in held:
        for member, reads in enumerate(held.reads):
            if (member, pattern & reads) not in fitted:
                scores, rows = member_scores.scores[member : member + 1], member_scores.known[member].astype(float)
                fitted[member, pattern & reads] = _fit(scores, held.targets, rows, held.categories, np.ones(1), 0)
    table = [[fitted[member, pattern & reads] for pattern in held.patterns] for member, reads in enumerate(held.reads)]
    return Calibration(
        cases=held.cases,
        scales=np.array([[scale[0] for scale, _ in cases] for cases in table]),
        biases=np.array([[bias for _, bias in cases] for cases in table]),
    )


def _fit(
    scores: Floats, targets: Floats, weights: Floats, categories: Categories, trust: Floats, shrink: float
) -> tuple[Floats, Floats]:
    """Non-negative weights for the members, and a bias for each class."""
    used, count, classes = weights > 0, len(scores), targets.shape[1]
    # Laid out [class, patent], since sums over a few classes are slow along the last axis.
    truth, weights = np.ascontiguousarray(targets[used].T), weights[used].astype(np.float32)
    # A label that is a parent is met by any of its classes, so it must not pull them level.
    vague = np.flatnonzero(np.count_nonzero(truth, axis=0) > 1)
    flat = np.ascontiguousarray(scores[:, used].transpose(0, 2, 1), np.float32).reshape(count, -1)
    # Regression scores span about 0 to 1. Logits are brought to that scale, for which the priors are meant.
    units = (np.ptp(flat[:, :: 1 + flat.shape[1] // 5000], axis=1) / 2).clip(1) if flat.size else np.ones(count)
    flat /= units[:, None]
    shares, size = trust / trust.sum(), np.sqrt(weights.sum() + 1)
    # The optimiser's steps are scaled to each parameter's curvature, which saves most of its iterations.
    steps = np.r_[np.full(count, 8 / size), 1 / np.sqrt(0.3 * truth @ weights + 1)]

    def loss(point: Floats) -> tuple[float, Floats]:
        w, bias = np.split(point * steps, [count])
        logits = (w.astype(np.float32) @ flat).reshape(truth.shape) + bias.astype(np.float32)[:, None]
        if categories.multi_label:
            spread = np.logaddexp(0, logits)
            errors, losses = np.exp(logits - spread) - truth, (spread - logits * truth).sum(axis=0)
        else:
            logits -= logits.max(axis=0)
            odds = np.exp(logits.clip(-60))
            total = odds.sum(axis=0)
            errors, losses = odds / total - truth, np.log(total) - (logits * truth).sum(axis=0)
            if len(vague):
                within = odds[:, vague] * (truth[:, vague] > 0)
                errors[:, vague] += truth[:, vague] - within / within.sum(axis=0)
                losses[vague] = np.log(total[vague] / within.sum(axis=0))
        errors *= weights
        astray, uneven = w - w.sum() * shares, bias - bias.mean() * 0.99
        unusual = np.log(w.sum() / _USUAL_TOTAL) / _TOTAL_SPREAD
        prior = (shrink * astray @ astray + uneven @ bias + unusual**2) / 2
        by_weight = flat @ errors.ravel() + shrink * (astray - astray @ shares) + unusual / _TOTAL_SPREAD / w.sum()
        return float(losses.astype(float) @ weights + prior), np.r_[by_weight, errors.sum(axis=1) + uneven] * steps

    start = np.r_[shares * _USUAL_TOTAL, np.full(classes, -_USUAL_TOTAL / 2 * categories.multi_label)] / steps
    bounds = [(1e-6, np.inf)] * count + [(-np.inf, np.inf)] * classes
    best = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-6}).x * steps
    return best[:count] / units, best[count:]

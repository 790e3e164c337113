"""The probability at which each class of a multi-label model is said to apply."""

import numpy as np

from patentcat.kernels.arrays import Floats
from patentcat_training.evaluation.scores import f1_score

_PRIOR_EXAMPLES = 30
"""A class's best cut counts as much as the rule of thumb once it has this many examples."""


def tune_thresholds(probabilities: Floats, targets: Floats) -> tuple[float, ...]:
    """From out-of-fold probabilities.

    For calibrated probabilities, F1 is highest at a threshold of half the best F1 (Lipton, Elkan and
    Narayanaswamy, 2014). That is steadier than the best cut itself. Half the class's F1 serves macro-F1 and
    half the overall F1 serves micro-F1, so the rule takes their mean, and moves toward the cut as examples grow.
    """
    overall, _ = _best_cut(probabilities.ravel(), targets.ravel())
    thresholds = []
    for column, truth in zip(probabilities.T, targets.T, strict=True):
        f1, cut = _best_cut(column, truth)
        belief = truth.sum() / (truth.sum() + _PRIOR_EXAMPLES) / 2
        thresholds.append(round(float(np.clip(belief * cut + (1 - belief) * (f1 + overall) / 4, 0.05, 0.95)), 4))
    return tuple(thresholds)


def _best_cut(probabilities: Floats, truth: Floats) -> tuple[float, float]:
    """The best F1, and the threshold that gives it."""
    order = np.argsort(-probabilities, kind="stable")
    f1 = f1_score(truth[order].cumsum(), np.arange(1, len(order) + 1), truth.sum())
    edges = np.append(probabilities[order], 0)
    return float(f1.max()), float(edges[f1.argmax() : f1.argmax() + 2].mean())

"""The learning curve. Fitting the whole model again at each size would double training, so one ridge stands in."""

from itertools import product
from typing import TypedDict

import numpy as np
from scipy.sparse import csr_array

from patentcat.kernels.arrays import Bools, Floats
from patentcat.model.heads.linear import LANES
from patentcat_training.data.dataset import Dataset
from patentcat_training.data.folds import Fold, split
from patentcat_training.fitting.heads.ridge_solver import solve
from patentcat_training.fitting.term_table import tfidf

MOST_CLASSES = LANES
"""The curve is that of the largest classes."""
_SHARES = (1 / 8, 1 / 4, 1 / 2, 1)
_ENOUGH_TESTED, _MOST_SPLITS = 1500, 4
_ALPHA, _TOLERANCE = 0.5, 0.05


class CurvePoint(TypedDict):
    patents: int
    macro_f1: float


def learning_curve(data: Dataset, seed: int) -> list[CurvePoint]:
    """Held-out macro-F1 with an eighth, a quarter, half and all of each fold's training patents."""
    rng, vectors, truth = np.random.default_rng(seed), tfidf(data.patents), data.targets() > 0
    truth = truth[:, np.argsort(-truth.sum(axis=0), kind="stable")[:MOST_CLASSES]]
    folds = _folds(data, seed)
    sizes, scores = np.zeros(len(_SHARES)), np.zeros((len(_SHARES), 2, truth.shape[1]))
    shuffled = [rng.permutation(fold.train) for fold in folds]
    for (at, share), (fold, order) in product(enumerate(_SHARES), zip(folds, shuffled, strict=True)):
        rows = order[: max(round(share * len(order)), 1)]
        fitted, wanted = _ridge(vectors[rows], truth[rows], vectors[fold.held]), truth[fold.held]
        chosen = _likeliest(fitted, wanted)
        scores[at] += 2 * (chosen & wanted).sum(axis=0), chosen.sum(axis=0) + wanted.sum(axis=0)
        sizes[at] += len(rows) / len(folds)
    f1 = (scores[:, 0] / scores[:, 1].clip(1)).mean(axis=1)
    return [{"patents": round(size), "macro_f1": round(float(value), 4)} for size, value in zip(sizes, f1, strict=True)]


def _folds(data: Dataset, seed: int) -> list[Fold]:
    """A small set is split several times over, which smooths its curve."""
    folds: list[Fold] = []
    for repeat in range(_MOST_SPLITS):
        if wanted := max(_ENOUGH_TESTED - repeat * len(data), 0):
            folds += split(data, np.arange(len(data)), 5, seed + repeat, enough=wanted)
    return folds


def _ridge(known: "csr_array[np.float32]", truth: Bools, held: "csr_array[np.float32]") -> Floats:
    by_feature, ones = known.tocsc(), np.ones((len(truth), LANES), np.float32)
    matrix = by_feature.data, by_feature.indices.astype(np.uint32), by_feature.indptr.astype(np.int64)
    targets = np.pad(truth, ((0, 0), (0, LANES - truth.shape[1]))).astype(np.float32)
    focus = np.ones((known.shape[1], LANES), np.float32)
    weights, bias = solve(matrix, _ALPHA, _TOLERANCE, focus, ones, ones, targets)
    fitted: Floats = held @ weights[:, : truth.shape[1]] + bias[: truth.shape[1]]
    return fitted


def _likeliest(fitted: Floats, wanted: Bools) -> Bools:
    """As many patents for each class as it has. This stands in for calibration, without which rare classes lag."""
    chosen: Bools = (-fitted).argsort(axis=0).argsort(axis=0) < wanted.sum(axis=0)
    return chosen

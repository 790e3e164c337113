"""The learning curve. Fitting the whole model again at each size would double training, so one ridge stands in."""

from dataclasses import replace
from itertools import product
from typing import Any, Literal, TypedDict

import numpy as np
from scipy.sparse import csr_array

from patentcat.families import connected
from patentcat.kernels.arrays import Bools, Floats, Ints
from patentcat.model.heads.linear import LANES
from patentcat_training.data.dataset import Dataset
from patentcat_training.data.folds import Fold, split
from patentcat_training.evaluation.intervals import Interval
from patentcat_training.evaluation.scores import f1_score
from patentcat_training.fitting.heads.ridge_solver import solve
from patentcat_training.fitting.term_table import tfidf

MOST_CLASSES = LANES
"""The curve is that of the largest classes."""
_SHARES = (1 / 8, 1 / 4, 1 / 2, 1)
_ENOUGH_TESTED, _MOST_SPLITS = 1500, 4
_ALPHA, _TOLERANCE = 0.5, 0.05
_RESAMPLES = 400
_CLEAR_GAIN, _ENOUGH_IN_CLASS, _LEARNT_F1 = 0.02, 30, 0.5

Verdict = Literal["yes", "a little", "hardly", "too few to tell"]


class CurvePoint(TypedDict):
    patents: int
    macro_f1: float


class Learning(TypedDict):
    learning_curve: list[CurvePoint]
    gain: Interval
    """In macro-F1, from half of the labels to all."""
    more_labels: Verdict


def learning_curve(data: Dataset) -> Learning:
    """Held-out macro-F1 with an eighth, a quarter, half and all of each fold's training patents.

    Whether more labels would help is a matter of the labels alone: neither a seed nor their order has a part in it.
    """
    data = data.take(np.argsort([sum(marks) % 2**62 for marks in data.marks], kind="stable"))
    data = replace(data, groups=connected(data.marks))
    rng, vectors, truth = np.random.default_rng(0), tfidf(data.patents), data.targets() > 0
    truth = truth[:, np.argsort(-truth.sum(axis=0), kind="stable")[:MOST_CLASSES]]
    truth, folds = truth[:, truth.any(axis=0)], _folds(data)
    tested = np.unique(np.concatenate([fold.held for fold in folds]))
    # [share, hits or said or support, patent, class]
    sizes, counts = np.zeros(len(_SHARES)), np.zeros((len(_SHARES), 3, len(tested), truth.shape[1]), np.float32)
    shuffled = [rng.permutation(fold.train) for fold in folds]
    for (at, share), (fold, order) in product(enumerate(_SHARES), zip(folds, shuffled, strict=True)):
        rows = order[: max(round(share * len(order)), 1)]
        fitted, wanted = _ridge(vectors[rows], truth[rows], vectors[fold.held]), truth[fold.held]
        chosen = _likeliest(fitted, wanted)
        counts[at][:, np.searchsorted(tested, fold.held)] += np.array([chosen & wanted, chosen, wanted])
        sizes[at] += len(rows) / len(folds)
    f1 = _macro_f1(counts.sum(axis=2))
    # A paired bootstrap over the patents.
    half, whole = _macro_f1(rng.poisson(1, (_RESAMPLES, len(tested))).astype(np.float32) @ counts[-2:])
    low, high = np.quantile(whole - half, [0.025, 0.975]).tolist()
    gain: Interval = {"value": float(f1[-1] - f1[-2]), "low": low, "high": high}
    return {
        "learning_curve": [
            {"patents": round(size), "macro_f1": round(float(value), 4)} for size, value in zip(sizes, f1, strict=True)
        ],
        "gain": gain,
        "more_labels": _verdict(gain, truth.sum(axis=0), f1_score(*counts[-1].sum(axis=1))),
    }


def _macro_f1(counts: Floats) -> Any:
    return f1_score(counts[:, 0], counts[:, 1], counts[:, 2]).mean(axis=-1)


def _verdict(gain: Interval, sizes: Ints, f1: Floats) -> Verdict:
    """A curve is also flat where a class is too small to be learnt at all."""
    if gain["low"] > 0 and gain["value"] >= _CLEAR_GAIN:
        return "yes"
    if (sizes < _ENOUGH_IN_CLASS).any():
        return "too few to tell"
    if gain["low"] > 0:
        return "a little"
    return "hardly" if gain["high"] < _CLEAR_GAIN and (f1 >= _LEARNT_F1).all() else "too few to tell"


def _folds(data: Dataset) -> list[Fold]:
    """A small set is split several times over, which smooths its curve."""
    folds: list[Fold] = []
    for repeat in range(_MOST_SPLITS):
        if wanted := max(_ENOUGH_TESTED - repeat * len(data), 0):
            folds += split(data, np.arange(len(data)), 5, repeat, enough=wanted)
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

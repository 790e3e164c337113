"""What the heads that scikit-learn fits have in common: weighted rows, missing classes, a bound on the rows."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from patentcat.kernels.arrays import Floats, Ints
from patentcat.kernels.matrix import Matrix, Rows, as_scipy
from patentcat.model.heads.examples import Examples, squared_lengths
from patentcat.model.heads.linear import Linear

UNSEEN = -6.0
"""The logit of a class that a subset lacks. Lower would let one such patent spoil a calibration."""


@contextmanager
def quiet_solvers() -> Iterator[None]:
    """Iterations are capped on purpose, so stopping early is no news. Enter this outside the threads that fit."""
    with warnings.catch_warnings():
        for module in ("sklearn", "scipy.optimize"):
            warnings.filterwarnings("ignore", category=UserWarning, module=module)
            warnings.filterwarnings("ignore", message=".*line search", module=module)
        yield


def width_of(features: Matrix) -> int:
    return features.width if isinstance(features, Rows) else features.shape[1]


def is_trivial(targets: Floats, rows: Ints) -> bool:
    """Whether the rows give nothing to tell apart."""
    return not len(rows) or bool((targets[rows] == targets[rows[0]]).all())


def constant(features: Matrix, targets: Floats, rows: Ints) -> Linear:
    """The head for trivial rows: their one answer, whatever the features."""
    bias = targets[rows[:1]].sum(axis=0)
    return Linear.of(np.zeros((width_of(features), len(bias)), np.float32), bias)


def counted(rows: Ints) -> tuple[Ints, Floats]:
    distinct, counts = np.unique(rows, return_counts=True)
    return distinct, counts.astype(np.float32)


def spread_out(targets: Floats, rows: Ints) -> tuple[Ints, Ints, Floats]:
    """Rows, classes and weights: a patent once for each of its classes. Cross-entropy on these is the KL loss."""
    distinct, counts = counted(rows)
    at, classes = np.nonzero(targets[distinct])
    return distinct[at], classes, counts[at] * targets[distinct[at], classes]


def at_most(most: int, targets: Floats, rows: Ints, seed: int) -> Ints:
    """The rows, cut down at random to `most` distinct ones. The largest classes are cut first."""
    distinct = np.unique(rows)
    if len(distinct) <= most:
        return rows
    # One draw for every row of the data, so that overlapping subsets keep much the same rows.
    luck, main = np.random.default_rng(seed).random(len(targets))[distinct], targets[distinct].argmax(axis=1)
    order = np.lexsort((luck, main))
    places = np.arange(len(order)) - np.searchsorted(main[order], main[order])
    return rows[np.isin(rows, distinct[order[np.argsort(places, kind="stable")[:most]]])]


def examples_of(features: Matrix) -> Examples:
    squares, matrix = squared_lengths(features), as_scipy(features)
    if isinstance(matrix, np.ndarray):
        return Examples(values=matrix.T, owners=None, starts=None, squares=squares)
    by_feature = matrix.tocsc()
    owners, starts = by_feature.indices.astype(np.uint32), by_feature.indptr.astype(np.int64)
    return Examples(values=by_feature.data, owners=owners, starts=starts, squares=squares)

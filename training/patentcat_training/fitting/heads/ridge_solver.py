"""Sixteen ridge regressions over one sparse matrix, one in each SIMD lane, by conjugate gradients.

Each lane has a separate target, row counts and feature scales, so classes and folds share each pass over the matrix.
The steps are those of the primal problem, so each lowers the loss, and it is safe to stop after a fixed number.
But the vectors are kept by patent, so that one pass makes a step. Time and memory grow with the matrix's non-zeros.
"""

import numpy as np

from patentcat.kernels.arrays import Floats, Ints
from patentcat.kernels.jit import kernel
from patentcat.kernels.simd import add, aligned_zeros, loader, store, times
from patentcat.model.heads.linear import LANES

_load = loader(LANES, stride=LANES)


@kernel
def transpose(values: Floats, columns: Ints, starts: Ints, width: int) -> tuple[Floats, Ints, Ints]:
    places = np.zeros(width + 2, np.int64)
    for column in columns:
        places[column + 2] += 1
    places = places.cumsum()
    by_column, rows = np.empty(len(values), np.float32), np.empty(len(values), np.uint32)
    for row in range(len(starts) - 1):
        for at in range(starts[row], starts[row + 1]):
            place = places[columns[at] + 1]
            by_column[place], rows[place] = values[at], row
            places[columns[at] + 1] += 1
    return by_column, rows, places[:-1]


@kernel
def _through(
    values: Floats, rows: Ints, starts: Ints, focus: Floats, duals: Floats, weights: Floats, out: Floats
) -> None:
    """weights = focus * (X' duals), then out = X weights: a feature at a time, while its column is in cache."""
    out[:] = 0
    zero = _load(out, 0)
    for feature in range(len(starts) - 1):
        column, column_rows = (
            values[starts[feature] : starts[feature + 1]],
            rows[starts[feature] : starts[feature + 1]],
        )
        weight = zero
        for at in range(len(column)):
            weight = add(weight, times(_load(duals, column_rows[at]), column[at]))
        weight = times(weight, _load(focus, feature))
        if len(weights):
            store(weights, feature, weight)
        for at in range(len(column)):
            store(out, column_rows[at], add(_load(out, column_rows[at]), times(weight, column[at])))


@kernel
def _dot(a: Floats, b: Floats) -> Floats:
    """For each lane."""
    out = np.zeros(LANES, np.float32)
    total = _load(out, 0)
    for row in range(len(a)):
        total = add(total, times(_load(a, row), _load(b, row)))
    store(out, 0, total)
    return out


@kernel
def _add_times(a: Floats, factors: Floats, b: Floats, out: Floats) -> None:
    for row in range(len(a)):
        store(out, row, add(_load(a, row), times(_load(factors, 0), _load(b, row))))


@kernel
def _product(a: Floats, b: Floats, out: Floats) -> None:
    for row in range(len(a)):
        store(out, row, times(_load(a, row), _load(b, row)))


def solve(
    by_feature: tuple[Floats, Ints, Ints],
    alpha: float,
    tolerance: float,
    focus: Floats,
    counts: Floats,
    norms: Floats,
    targets: Floats,
) -> tuple[Floats, Floats]:
    """Weights [feature, lane] and intercepts for `targets ~ X @ weights / norms`, X given by feature.

    The penalty is `alpha * sum(weights**2 / focus)`. The other arrays have a row for each patent. A lane stops once
    a step takes less than `tolerance**2` of the loss away, or after `1 / tolerance` steps.
    """
    roots, totals = np.sqrt(counts), counts.sum(axis=0).clip(1)
    scales, weights = roots / norms, np.empty_like(focus)
    scaled, image = (aligned_zeros(counts.size, counts).reshape(counts.shape) for _ in range(2))
    # The intercept is not penalised, so it is projected out: targets and fitted values are centred.
    residuals = roots * (targets - _dot(counts, targets) / totals)
    duals, direction, moved, change = (np.zeros_like(residuals) for _ in range(4))
    ridge, active = np.full(LANES, alpha, np.float32), np.ones(LANES, np.bool_)
    loss, slope = _dot(residuals, residuals), np.full(LANES, np.inf, np.float32)
    for _ in range(1 + int(1 / tolerance)):
        _product(residuals, scales, scaled)
        _through(*by_feature, focus, scaled, weights[:0], image)
        _product(image, scales, image)
        _add_times(image, -_dot(image, roots) / totals, roots, image)
        previous, slope = slope, _dot(residuals, image)
        active &= slope > 1e-12
        turn = active * slope / previous.clip(1e-12)
        _add_times(residuals, turn, direction, direction)
        _add_times(image, turn, moved, moved)  # What the direction does to the fitted values.
        _add_times(moved, ridge, direction, change)
        step = active * slope / _dot(change, moved).clip(1e-12)
        _add_times(duals, step, direction, duals)
        _add_times(residuals, -step, change, residuals)
        loss -= step * slope
        active &= step * slope > loss * tolerance**2
        if not active.any():
            break
    _product(duals, scales, scaled)
    _through(*by_feature, focus, scaled, weights, image)
    return weights, _dot(counts, targets - image / norms) / totals

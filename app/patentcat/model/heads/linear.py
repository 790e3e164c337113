"""Scores as a weighted sum of features."""

from typing import Literal

import numpy as np

from patentcat.component import Component, Stored
from patentcat.kernels.arrays import Floats, Ints
from patentcat.kernels.jit import kernel
from patentcat.kernels.matrix import Matrix, as_rows
from patentcat.kernels.simd import add, loader, store, times

LANES = 16
_load = loader(LANES, stride=1)
_NO_FOCUS = np.frombuffer(b"", np.float32)


class Linear(Component):
    kind: Literal["linear"] = "linear"
    weights: Stored
    """[feature, class], flat, then `LANES` zeros so that a vector can be read from any place."""
    bias: Stored
    focus: Stored | None = None
    """If set, the sum is divided by `sqrt(1 + features**2 @ focus)`: a norm in which telling features count most."""
    knee: float = 0
    """See `bent`. 0 leaves the scores straight."""

    @classmethod
    def of(cls, weights: Floats, bias: Floats, focus: Floats | None = None) -> "Linear":
        flat = np.zeros(weights.size + LANES, np.float32)
        flat[: weights.size].reshape(weights.shape)[:] = weights
        return cls(weights=flat, bias=bias.astype(np.float32), focus=focus)

    def scores(self, features: Matrix) -> Floats:
        values, columns, starts, _ = as_rows(features)
        focus = _NO_FOCUS if self.focus is None else self.focus
        return _scores(values, columns, starts, self.weights, self.bias, focus, float(self.knee))


@kernel
def _scores(
    values: Floats, columns: Ints, starts: Ints, weights: Floats, bias: Floats, focus: Floats, knee: float
) -> Floats:
    classes = len(bias)
    out, sums = np.empty((len(starts) - 1, classes), np.float32), np.zeros(classes + LANES, np.float32)
    zero = _load(sums, 0)
    for row in range(len(out)):
        row_values, row_columns = values[starts[row] : starts[row + 1]], columns[starts[row] : starts[row + 1]]
        square = np.float32(1)
        for first in range(0, classes, LANES):
            total, focused = zero, first == 0 and len(focus) > 0
            for at in range(len(row_values)):
                total = add(total, times(_load(weights, row_columns[at] * classes + first), row_values[at]))
                if focused:
                    square += row_values[at] * row_values[at] * focus[row_columns[at]]
            store(sums, first // LANES, total)
        for column in range(classes):
            out[row, column] = sums[column] / np.sqrt(square) + bias[column]
    return bent(out, knee)


@kernel
def bent(shares: Floats, knee: float) -> Floats:
    """In place. Scores that estimate probabilities are fused as logits, so past the knee they grow as a logarithm."""
    unit = 1 / np.arcsinh(1 / knee)
    for row in range(len(shares) if knee else 0):
        for column in range(shares.shape[1]):
            shares[row, column] = np.arcsinh(np.float32(shares[row, column] / knee)) * unit
    return shares

"""Ridge regression on class indicators, for all folds at once."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Literal

import numpy as np
from pydantic import Field, PositiveFloat

from patentcat.categories import Categories
from patentcat.kernels.arrays import Floats, Ints
from patentcat.kernels.jit import kernel
from patentcat.kernels.matrix import Matrix, as_rows
from patentcat.model.heads.linear import LANES, Linear
from patentcat.system.cores import cores
from patentcat_training.fitting.heads.ridge_solver import solve, transpose
from patentcat_training.fitting.spec import Spec


class RidgeSpec(Spec):
    kind: Literal["ridge"] = "ridge"
    alpha: PositiveFloat = 0.5
    focus: float = Field(0, ge=0, le=2)
    """Weights each term by this power of its chi-squared with the classes, then normalises each patent again."""
    floor: PositiveFloat = 0.05
    """Added to that norm's square, so that a patent with no telling term gets weak scores."""
    knee: float = Field(1, ge=0)
    """Scores estimate probabilities but are fused as logits, so past `knee / sqrt(classes)` they are logarithms."""
    tolerance: PositiveFloat = 0.03

    def fit(
        self, features: Matrix, targets: Floats, subsets: Sequence[Ints], categories: Categories, seed: int
    ) -> list[Linear]:
        """A head for each subset of the rows. A row counts as often as a subset repeats it."""
        rows, (height, classes) = as_rows(features), targets.shape
        by_feature = transpose(*rows)
        counts = np.array([np.bincount(subset, minlength=height) for subset in subsets], np.float32).T
        focus, norms = np.ones((rows.width, len(subsets)), np.float32), np.ones_like(counts)
        if self.focus:
            labelled, labels = np.nonzero(targets)
            label_starts = np.searchsorted(labelled, np.arange(height + 1))
            priors = (counts.T @ targets + 1e-9) / counts.sum(axis=0).clip(1)[:, None]
            shares = targets[labelled, labels]
            focus = _chi_squared(*by_feature[1:], counts, labels.copy(), shares, label_starts, priors)
            focus **= 2 * self.focus
            squares = _squared_norms(*rows[:3], focus)
            typical = ((squares * counts).sum(axis=0) / counts.sum(axis=0).clip(1)).clip(1e-9)
            focus /= typical
            norms = np.sqrt(squares / typical + self.floor)
        weights = [np.zeros(rows.width * classes + LANES, np.float32) for _ in subsets]
        biases = np.empty((len(subsets), classes), np.float32)

        def solve_lanes(first: int) -> None:
            lanes = np.arange(first, first + LANES).clip(max=biases.size - 1)
            fits, columns = np.divmod(lanes, classes)
            by_lane = [table.take(fits, axis=1) for table in (focus, counts, norms)] + [targets.take(columns, axis=1)]
            found, biases[fits, columns] = solve(by_feature, self.alpha, self.tolerance, *by_lane)
            for fit in np.unique(fits):
                table = weights[fit][:-LANES].reshape(-1, classes)
                table[:, columns[fits == fit]] = found[:, fits == fit] / (self.floor**0.5 if self.focus else 1)

        with ThreadPoolExecutor(cores()) as threads:
            list(threads.map(solve_lanes, range(0, biases.size, LANES)))
        return [
            Linear(
                weights=weights[fit],
                bias=biases[fit],
                knee=self.knee / classes**0.5,
                focus=focus[:, fit] / self.floor if self.focus else None,
            )
            for fit in range(len(subsets))
        ]


@kernel
def _chi_squared(
    rows: Ints, starts: Ints, counts: Floats, labels: Ints, shares: Floats, label_starts: Ints, priors: Floats
) -> Floats:
    """[term, subset]: how far the term's patents are from the mix of classes in the subset."""
    fits, classes = priors.shape
    out, observed = np.zeros((len(starts) - 1, fits), np.float32), np.zeros((classes + 1, fits), np.float32)
    for term in range(len(out)):
        observed[:] = 0
        for row in rows[starts[term] : starts[term + 1]]:
            for fit in range(fits):
                observed[classes, fit] += counts[row, fit]
            for at in range(label_starts[row], label_starts[row + 1]):
                for fit in range(fits):
                    observed[labels[at], fit] += counts[row, fit] * shares[at]
        for column in range(classes):
            for fit in range(fits):
                expected = observed[classes, fit] * priors[fit, column]
                # The 2 keeps a term seen once or twice from looking decisive.
                out[term, fit] += (observed[column, fit] - expected) ** 2 / (expected + 2)
    return out


@kernel
def _squared_norms(values: Floats, columns: Ints, starts: Ints, focus: Floats) -> Floats:
    out = np.zeros((len(starts) - 1, focus.shape[1]), np.float32)
    for row in range(len(out)):
        for at in range(starts[row], starts[row + 1]):
            for fit in range(focus.shape[1]):
                out[row, fit] += values[at] * values[at] * focus[columns[at], fit]
    return out

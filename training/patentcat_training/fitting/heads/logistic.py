"""Logistic regression: multinomial or, in a multi-label model, one for each class."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from pydantic import PositiveFloat

from patentcat.categories import Categories
from patentcat.kernels.arrays import Floats, Ints
from patentcat.kernels.matrix import Matrix, as_scipy
from patentcat.model.heads.linear import Linear
from patentcat_training.fitting.heads.subsets import UNSEEN, constant, counted, is_trivial, spread_out
from patentcat_training.fitting.spec import Spec


class LogisticSpec(Spec):
    kind: Literal["logistic"] = "logistic"
    c: PositiveFloat = 10
    """The inverse of the penalty's strength."""

    def estimator(self) -> Any:
        from sklearn.linear_model import LogisticRegression

        return LogisticRegression(C=self.c, solver="newton-cg", max_iter=30, tol=3e-4)

    def fit(
        self, features: Matrix, targets: Floats, subsets: Sequence[Ints], categories: Categories, seed: int
    ) -> list[Linear]:
        matrix = as_scipy(features)
        return [
            constant(features, targets, rows)
            if is_trivial(targets, rows)
            else self._fit(matrix, targets, rows, categories)
            for rows in subsets
        ]

    def _fit(self, matrix: Any, targets: Floats, rows: Ints, categories: Categories) -> Linear:
        # Distances are large and rise together. Centring them changes only the intercept, and speeds the solver.
        centre = matrix[rows].mean(axis=0) if isinstance(matrix, np.ndarray) else None
        matrix = matrix if centre is None else matrix - centre
        weights, bias = np.zeros((matrix.shape[1], targets.shape[1]), np.float32), np.full(targets.shape[1], UNSEEN)
        if categories.multi_label:
            rows, counts = counted(rows)
            subset = matrix[rows]
            for column, truth in enumerate(targets[rows].T):
                if truth.all():
                    bias[column] = -UNSEEN
                elif truth.any():
                    fitted = self.estimator().fit(subset, truth, sample_weight=counts)
                    weights[:, column], bias[column] = fitted.coef_[0], fitted.intercept_[0]
        else:
            rows, classes, counts = spread_out(targets, rows)
            fitted = self.estimator().fit(matrix[rows], classes, sample_weight=counts)
            # Two classes have one logit between them.
            sides = np.array([-0.5, 0.5]) if len(fitted.classes_) == 2 else 1
            weights[:, fitted.classes_], bias[fitted.classes_] = fitted.coef_.T * sides, fitted.intercept_ * sides
        return Linear.of(weights, bias if centre is None else bias - centre.astype(np.float64) @ weights)

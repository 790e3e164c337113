"""A feed-forward network, trained on the features' main components and exported as one on the features."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from pydantic import Field, PositiveInt

from patentcat.categories import Categories
from patentcat.kernels.arrays import Floats, Ints
from patentcat.kernels.matrix import Matrix, as_scipy
from patentcat.model.heads.linear import Linear
from patentcat.model.heads.network import Network
from patentcat_training.fitting.heads.subsets import UNSEEN, constant, counted, is_trivial, spread_out
from patentcat_training.fitting.spec import Spec

_USUAL_BATCH = 200
_BATCHES = 4
"""In an epoch, at least: a few dozen patents need as many steps as a few hundred."""


class NetworkSpec(Spec):
    kind: Literal["network"] = "network"
    hidden: tuple[PositiveInt, ...] = Field((100,), min_length=1)
    alpha: float = Field(1, ge=0)
    """The strength of the penalty on the weights."""
    components: PositiveInt = 256
    epochs: PositiveInt = 100
    """At most. Training ends once the loss stops falling."""

    def estimator(self, height: int, seed: int) -> Any:
        from sklearn.neural_network import MLPClassifier

        batch = min(_USUAL_BATCH, 1 + height // _BATCHES)
        return MLPClassifier(
            self.hidden,
            alpha=self.alpha * batch / _USUAL_BATCH,  # scikit-learn divides the penalty by the batch's size.
            batch_size=batch,
            learning_rate_init=0.005,
            max_iter=self.epochs,
            tol=3e-3,
            n_iter_no_change=5,
            random_state=seed,
        )

    def fit(
        self, features: Matrix, targets: Floats, subsets: Sequence[Ints], categories: Categories, seed: int
    ) -> list[Network | Linear]:
        matrix = as_scipy(features)
        return [
            constant(features, targets, rows)
            if is_trivial(targets, rows)
            else self._fit(matrix, targets, rows, categories, seed)
            for rows in subsets
        ]

    def _fit(self, matrix: Any, targets: Floats, rows: Ints, categories: Categories, seed: int) -> Network:
        axes, centre = principal_components(matrix[np.unique(rows)], self.components, seed)
        truth: Ints
        if categories.multi_label:
            rows, counts = counted(rows)
            truth = targets[rows].astype(np.int64)
            truth = truth[:, 0] if truth.shape[1] == 1 else truth
        else:
            rows, truth, counts = spread_out(targets, rows)
        fitted = self.estimator(len(rows), seed).fit(matrix[rows] @ axes - centre, truth, sample_weight=counts)
        (first, *weights), (first_bias, *biases) = fitted.coefs_, fitted.intercepts_
        if not categories.multi_label:
            # Two classes have one output between them.
            sides = np.array([-0.5, 0.5]) if len(fitted.classes_) == 2 else 1
            last = np.zeros((len(weights[-1]), targets.shape[1]), np.float32)
            last_bias = np.full(targets.shape[1], UNSEEN, np.float32)
            last[:, fitted.classes_], last_bias[fitted.classes_] = weights[-1] * sides, biases[-1] * sides
            weights[-1], biases[-1] = last, last_bias
        return Network(
            first=Linear.of(axes @ first, first_bias - centre @ first), weights=tuple(weights), biases=tuple(biases)
        )


def principal_components(matrix: Any, most: int, seed: int) -> tuple[Floats, Floats]:
    """Axes [feature, component], scaled so that the median spread is 1 and none is more, and the mean along each.

    A layer on 256 components trains far faster than one on 30,000 terms. Distances vary a hundred times more
    with a tree's size than with anything else, and that would swamp the training.
    """
    from sklearn.utils.extmath import randomized_svd

    directions = randomized_svd(matrix, min(most, *matrix.shape), n_oversamples=0, n_iter=1, random_state=seed)[2].T
    places = matrix @ directions
    spreads = places.std(axis=0)
    used = spreads > 1e-4 * max(np.abs(places).max(), 1e-9)
    shrink = used / spreads.clip(np.median(spreads[used]) if used.any() else 1)
    return directions * shrink, places.mean(axis=0) * shrink

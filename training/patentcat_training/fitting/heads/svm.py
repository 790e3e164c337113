"""Nu-support vector machines with a radial kernel."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any, Literal

import numpy as np
from pydantic import Field, PositiveFloat

from patentcat.categories import Categories
from patentcat.errors import InputError
from patentcat.kernels.arrays import Bools, Floats, Ints
from patentcat.kernels.matrix import Matrix, Rows, take
from patentcat.model.heads.linear import Linear
from patentcat.model.heads.svm import Svm
from patentcat_training.fitting.heads.subsets import at_most, constant, counted, examples_of, is_trivial, width_of
from patentcat_training.fitting.spec import Spec

MOST_CLASSES = 100
_SAFE_SHARE = 0.95
"""Of the largest feasible nu. Nearer to it the solver fails."""
_LARGEST_WEIGHT = 1e4
"""Where classes overlap more than nu allows, the margin shrinks to nothing and the weights grow without bound."""


class SvmSpec(Spec):
    kind: Literal["svm"] = "svm"
    nu: float = Field(0.5, gt=0, lt=1)
    """A pair of classes that is too uneven for this gets the largest nu that it can have."""
    gamma: PositiveFloat | None = None
    """By default 1 / (the number of features x their variance)."""
    most_patents: int = Field(4000, ge=2, le=10_000)
    """Time and memory grow with the square of this."""

    def suits(self, targets: Floats, subsets: Sequence[Ints], categories: Categories) -> bool:
        """Whether nu is feasible as it stands, for every machine of every subset."""
        for rows in subsets:
            subset = targets[rows]
            sizes = subset.sum(axis=0) if categories.multi_label else np.bincount(subset.argmax(axis=1))
            sizes = sizes[(sizes > 0) & (sizes < len(rows))]
            if any(
                self.nu > _largest_nu(size, len(rows) - size if categories.multi_label else sizes.max())
                for size in sizes
            ):
                return False
        return True

    def fit(
        self, features: Matrix, targets: Floats, subsets: Sequence[Ints], categories: Categories, seed: int
    ) -> list[Svm | Linear]:
        if targets.shape[1] > MOST_CLASSES:
            raise InputError(
                f"An SVM takes at most {MOST_CLASSES} classes, and these patents have {targets.shape[1]:,}."
                " Use another recipe, such as default."
            )
        if not categories.multi_label:
            targets = np.eye(targets.shape[1], dtype=np.float32)[targets.argmax(axis=1)]
        return [
            constant(features, targets, rows)
            if is_trivial(targets, rows)
            else self._fit(features, targets, rows, categories)
            for rows in (at_most(self.most_patents, targets, subset, seed) for subset in subsets)
        ]

    def _fit(self, features: Matrix, targets: Floats, rows: Ints, categories: Categories) -> Svm:
        gamma = self.gamma or _usual_gamma(take(features, rows), len(rows))
        rows, counts = counted(rows)
        order = np.argsort(targets[rows].argmax(axis=1), kind="stable")
        subset, truth, counts = take(features, rows[order]), targets[rows[order]] > 0, counts[order]
        similarity = examples_of(subset).squared_distances(subset)
        np.exp(np.multiply(similarity, -gamma, out=similarity), out=similarity)
        weights, classes = np.zeros(truth.shape), truth.shape[1]
        bias = np.zeros(classes if categories.multi_label else (classes, classes))
        if categories.multi_label:
            for column in range(classes):
                weights[:, column], bias[column] = self._machine(similarity, truth[:, column], counts)
        else:
            for one, other in combinations(range(classes), 2):
                pair = np.flatnonzero(truth[:, one] | truth[:, other])
                found, bias[one, other] = self._machine(similarity[np.ix_(pair, pair)], truth[pair, one], counts[pair])
                weights[pair, np.where(truth[pair, one], other, one)] = np.abs(found)
            bias = bias - bias.T
        kept = np.flatnonzero(weights.any(axis=1))
        starts = None if categories.multi_label else np.searchsorted(truth[kept].argmax(axis=1), np.arange(classes + 1))
        vectors = examples_of(take(subset, kept))
        return Svm(vectors=vectors, gamma=gamma, weights=weights[kept], bias=bias, class_starts=starts)

    def _machine(self, similarity: Floats, positive: Bools, counts: Floats) -> tuple[Floats, float]:
        """Each patent's signed weight, and the bias."""
        from sklearn.svm import SVC, NuSVC

        weights, sizes = np.zeros(len(positive)), (float(counts[positive].sum()), float(counts[~positive].sum()))
        if not all(sizes):
            return weights, float(np.sign(sizes[0] - sizes[1]))

        def fitted(machine: Any) -> Any:
            return machine.fit(similarity, positive, sample_weight=counts)

        try:
            machine = fitted(NuSVC(nu=min(self.nu, _largest_nu(*sizes)), kernel="precomputed"))
        except ValueError:  # Its weights are not finite.
            machine = None
        if machine is None or np.abs(machine.dual_coef_).max() > _LARGEST_WEIGHT:
            # The same machine in its C form, which has a solution however far the classes overlap.
            machine = fitted(SVC(C=100, kernel="precomputed"))
        weights[machine.support_] = machine.dual_coef_[0]
        return weights, float(machine.intercept_[0])


def _largest_nu(one: float, other: float) -> float:
    return _SAFE_SHARE * 2 * min(one, other) / (one + other)


def _usual_gamma(features: Matrix, height: int) -> float:
    values, cells = features.values if isinstance(features, Rows) else features, height * width_of(features)
    variance = np.square(values, dtype=np.float64).sum() / cells - (values.sum(dtype=np.float64) / cells) ** 2
    return float(1 / (width_of(features) * variance)) if variance > 1e-12 else 1.0

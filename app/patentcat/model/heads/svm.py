"""Support vector machines with a radial kernel."""

from itertools import pairwise
from typing import Literal

import numpy as np

from patentcat.component import Component, Stored
from patentcat.kernels.arrays import Floats
from patentcat.kernels.matrix import Matrix
from patentcat.model.heads.examples import Examples

_SLOPE = 3
"""The log-odds of a pair's contest at the margin. Calibration rescales the result, so only its order matters."""


class Svm(Component):
    """A machine for each pair of classes or, in a multi-label model, for each class against the rest."""

    kind: Literal["kernel"] = "kernel"
    vectors: Examples
    gamma: float
    weights: Stored
    """[vector, class]: a vector's weight against that class, or in the multi-label machine for it."""
    bias: Stored
    """[class, other class], or [class] in a multi-label model."""
    class_starts: Stored | None
    """Where each class's vectors start. None in a multi-label model."""

    def margins(self, features: Matrix) -> Floats:
        """[patent, class, other class], or [patent, class]: positive in favour of the class."""
        similarity = np.exp(-self.gamma * self.vectors.squared_distances(features))
        if self.class_starts is None:
            margins: Floats = similarity @ self.weights + self.bias
        else:
            pulls = np.stack([similarity[:, a:b] @ self.weights[a:b] for a, b in pairwise(self.class_starts)], axis=1)
            margins = pulls - pulls.transpose(0, 2, 1) + self.bias
        return margins

    def scores(self, features: Matrix) -> Floats:
        scores = self.margins(features)
        if self.class_starts is not None:
            # Pairwise coupling (Price and others, 1995): a class's odds against all add up its odds against each.
            scores = -np.log(np.exp(-_SLOPE * scores.clip(-4, 4)).sum(axis=2))
        return scores.astype(np.float32)

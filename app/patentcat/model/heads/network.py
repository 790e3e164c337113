"""A feed-forward network with rectified hidden layers."""

from typing import Literal

import numpy as np

from patentcat.component import Component, Stored
from patentcat.kernels.arrays import Floats
from patentcat.kernels.matrix import Matrix
from patentcat.model.heads.linear import Linear


class Network(Component):
    kind: Literal["network"] = "network"
    first: Linear
    weights: tuple[Stored, ...]
    """[input, output] for each further layer."""
    biases: tuple[Stored, ...]

    def scores(self, features: Matrix) -> Floats:
        values = self.first.scores(features)
        for weights, bias in zip(self.weights, self.biases, strict=True):
            values = np.maximum(values, 0) @ weights + bias
        return values

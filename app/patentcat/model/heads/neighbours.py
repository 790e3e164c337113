"""Scores as the classes' shares among the nearest training patents."""

from typing import Literal

import numpy as np

from patentcat.component import Component, Stored
from patentcat.kernels.arrays import Floats
from patentcat.kernels.matrix import Matrix
from patentcat.model.heads.examples import Examples
from patentcat.model.heads.linear import bent


class Neighbours(Component):
    kind: Literal["neighbours"] = "neighbours"
    examples: Examples
    targets: Stored
    """[example, class]"""
    k: int
    sharpness: float = 0
    """A vote falls as `exp(-sharpness * distance**2)`."""
    knee: float = 0

    def scores(self, features: Matrix) -> Floats:
        """Examples that tie for the last places share them, since many patents have the same codes."""
        distances = self.examples.squared_distances(features)
        last = np.partition(distances, self.k - 1, axis=1)[:, self.k - 1, None]
        nearer, tied = distances < last, distances == last
        places_left = (self.k - nearer.sum(axis=1, keepdims=True)) / tied.sum(axis=1, keepdims=True)
        votes = nearer + tied * places_left.astype(np.float32)
        if self.sharpness:
            votes *= np.exp(self.sharpness * (distances.min(axis=1, keepdims=True) - distances), dtype=np.float32)
        return bent(votes @ self.targets / votes.sum(axis=1, keepdims=True), float(self.knee))

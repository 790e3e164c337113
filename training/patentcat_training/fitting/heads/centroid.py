"""Scores as the cosine to each class's mean patent. Unlike a regression, it treats rare classes like common ones."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from scipy.sparse import csr_array

from patentcat.categories import Categories
from patentcat.kernels.arrays import Floats, Ints
from patentcat.kernels.matrix import Matrix, as_scipy
from patentcat.model.heads.linear import Linear
from patentcat_training.fitting.spec import Spec


class CentroidSpec(Spec):
    kind: Literal["centroid"] = "centroid"

    def fit(
        self, features: Matrix, targets: Floats, subsets: Sequence[Ints], categories: Categories, seed: int
    ) -> list[Linear]:
        matrix, heads = csr_array(as_scipy(features)), []
        for rows in subsets:
            counts = np.bincount(rows, minlength=len(targets)).astype(np.float32)
            sums = (csr_array(targets.T * counts) @ matrix).toarray()
            sums /= np.linalg.norm(sums, axis=1, keepdims=True).clip(1e-9)
            heads.append(Linear.of(sums.T, np.zeros(len(sums))))
        return heads

"""A ridge for each class on terms scaled by their naive Bayes ratios for that class (Wang and Manning, 2012).

It suits several labels a patent: each class then rests on a few telling terms, whatever else the patent is about.
"""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from pydantic import PositiveFloat
from scipy.sparse import csr_array

from patentcat.categories import Categories
from patentcat.kernels.arrays import Floats, Ints
from patentcat.kernels.matrix import Matrix, as_rows
from patentcat.model.heads.linear import LANES, Linear
from patentcat_training.fitting.heads.ridge_solver import solve, transpose
from patentcat_training.fitting.spec import Spec


class NbRidgeSpec(Spec):
    kind: Literal["nb-ridge"] = "nb-ridge"
    alpha: PositiveFloat = 2
    floor: PositiveFloat = 0.1
    """The scale of a term that says nothing for the class."""
    tolerance: PositiveFloat = 0.03

    def fit(
        self, features: Matrix, targets: Floats, subsets: Sequence[Ints], categories: Categories, seed: int
    ) -> list[Linear]:
        rows, (height, classes) = as_rows(features), targets.shape
        by_feature = _, patents, starts = transpose(*rows)
        presence = csr_array((np.ones(len(patents), np.float32), patents, starts), shape=(rows.width, height))
        heads = []
        for subset in subsets:
            counts = np.bincount(subset, minlength=height).astype(np.float32)[:, None].repeat(LANES, axis=1)
            totals: Floats = np.asarray(presence @ counts[:, :1])
            weights, bias = np.empty((rows.width, classes), np.float32), np.empty(classes, np.float32)
            for first in range(0, classes, LANES):
                columns = np.arange(first, first + LANES).clip(max=classes - 1)
                wanted = targets.take(columns, axis=1)
                found: Floats = np.asarray(presence @ (counts * wanted))
                usual = (counts[:, 0] @ wanted + 1e-3) / max(len(subset), 1)
                ratios = np.log((found / usual + 1) / (totals + 1)).clip(0) * found / (found + 1)
                focus = ((ratios + self.floor) ** 2).astype(np.float32)
                weights[:, columns], bias[columns] = solve(
                    by_feature, self.alpha, self.tolerance, focus, counts, np.ones_like(counts), wanted
                )
            heads.append(Linear.of(weights, bias).model_copy(update={"knee": classes**-0.5}))
        return heads

"""Training patents' features, kept by the heads that compare a patent with them."""

from functools import cached_property

import numpy as np

from patentcat.component import Component, Stored
from patentcat.kernels.arrays import Floats, Ints
from patentcat.kernels.jit import kernel
from patentcat.kernels.matrix import Matrix, Rows


class Examples(Component):
    values: Stored
    """[feature, example] where the features are dense. Otherwise the values of one feature after another."""
    owners: Stored | None
    """The example that each sparse value belongs to."""
    starts: Stored | None
    """Where each feature's sparse values start."""
    squares: Stored
    """Each example's squared length."""

    @cached_property
    def _doubles(self) -> Floats:
        """Whole-number features then give exact distances, so ties fall alike in a batch of any size."""
        return self.values.astype(np.float64)

    def products(self, features: Matrix) -> Floats:
        """[patent, example]"""
        if not isinstance(features, Rows):
            return features @ self._doubles
        assert self.owners is not None and self.starts is not None
        return _products(*features[:3], self.values, self.owners, self.starts, len(self.squares))

    def squared_distances(self, features: Matrix) -> Floats:
        """[patent, example]"""
        distances = self.products(features)
        distances *= -2
        distances += self.squares
        distances += squared_lengths(features)[:, None]
        return distances.clip(0, out=distances)


def squared_lengths(features: Matrix) -> Floats:
    if not isinstance(features, Rows):
        return np.square(features, dtype=np.float64).sum(axis=1)  # type: ignore[no-any-return]
    lengths = np.diff(features.starts)
    rows = np.arange(len(lengths)).repeat(lengths)
    return np.bincount(rows, np.square(features.values, dtype=np.float64), len(lengths)).astype(np.float64)


@kernel
def _products(
    values: Floats, columns: Ints, starts: Ints, kept: Floats, owners: Ints, kept_starts: Ints, count: int
) -> Floats:
    out = np.zeros((len(starts) - 1, count))
    for row in range(len(out)):
        sums = out[row]
        for at in range(starts[row], starts[row + 1]):
            value, first, last = np.float64(values[at]), kept_starts[columns[at]], kept_starts[columns[at] + 1]
            entries, entry_owners = kept[first:last], owners[first:last]
            for place in range(len(entries)):
                sums[entry_owners[place]] += value * entries[place]
    return out

"""A patent's code tree, seen as its edit distances to prototype patents."""

from functools import cached_property
from typing import Literal

import numpy as np

from patentcat.component import Component, Stored
from patentcat.kernels.arrays import Bools, Floats, Ints, Ragged
from patentcat.kernels.jit import kernel
from patentcat.kernels.lookup import Lookup
from patentcat.kernels.matrix import square
from patentcat.model.views.base import FeatureBatch, Features, View
from patentcat.taxonomy.prototypes import Costs, EditDistances


class Prototype(Component):
    id: str | None
    labels: tuple[str, ...]
    codes: tuple[str, ...]


class Distances(View):
    kind: Literal["distances"] = "distances"
    prototypes: tuple[Prototype, ...]
    paths: Stored
    path_starts: Stored
    costs: Costs
    subclasses: Stored
    """The sorted keys of the subclasses seen in training. A patent in none of them is unknown."""
    whitening: Stored | None
    """None for the bare distances. Otherwise features are `overlaps` times this, at length 1: a kernel map."""

    @cached_property
    def edit_distances(self) -> EditDistances:
        return EditDistances(Ragged(self.paths.copy(), self.path_starts.copy()), self.costs)

    @cached_property
    def _subclasses(self) -> Lookup:
        return Lookup(self.subclasses)

    def warm_up(self) -> None:
        self.edit_distances.warm_up()

    def features(self, batch: FeatureBatch) -> Features:
        paths = batch.paths(self.fields)
        known = _has_any(self._subclasses.places(paths.values), paths.starts)
        if self.whitening is None:
            matrix = batch.distances(self).astype(np.float32)
        else:
            matrix = _mapped(overlaps(self.edit_distances, paths), self.whitening)
        matrix[~known] = 0
        return Features(matrix, known)


def overlaps(distances: EditDistances, paths: Ragged) -> Floats:
    """How alike each tree is to each prototype: 1 for equal trees, 0 where no edit is saved by what they share.

    The distance itself mostly measures how many codes the larger tree has.
    """
    return _overlaps(*distances.with_sizes(paths), distances.sizes)


@kernel
def _overlaps(distances: Floats, sizes: Floats, prototype_sizes: Floats) -> Floats:
    out, scales = np.empty(distances.shape, np.float32), 1 / np.sqrt(prototype_sizes + 1e-9)
    for row, size in enumerate(sizes):
        scale = 1 / np.sqrt(size + 1e-9)
        for column in range(len(scales)):
            saved = max(size, prototype_sizes[column]) - distances[row, column]
            out[row, column] = max(saved, 0.0) * scale * scales[column]
    return out


@kernel
def _mapped(similarity: Floats, whitening: Floats) -> Floats:
    """Not BLAS, which sums in an order that depends on the batch, so that neighbours would change a result."""
    out = np.zeros((len(similarity), whitening.shape[1]), np.float32)
    for row in range(len(out)):
        vector = out[row]
        for at in range(len(whitening)):
            value = similarity[row, at]
            for column in range(len(vector) if value else 0):  # Most trees share too little to overlap.
                vector[column] += value * whitening[at, column]
        length = np.float32(np.sqrt(square(vector) + 1e-3))
        for column in range(len(vector)):
            vector[column] /= length
    return out


@kernel
def _has_any(places: Ints, starts: Ints) -> Bools:
    found = np.zeros(len(starts) - 1, np.bool_)
    for row in range(len(found)):
        for at in range(starts[row], starts[row + 1]):
            found[row] |= places[at] >= 0
    return found

"""Choosing prototypes for dissimilarity space embedding (Riesen and Bunke), class by class."""

from itertools import zip_longest
from typing import Literal

import numpy as np
from pydantic import PositiveInt

from patentcat.kernels.arrays import Floats
from patentcat.model.views.distances import Distances, Prototype, overlaps
from patentcat.taxonomy.prototypes import Costs, EditDistances
from patentcat.taxonomy.trees import LEVEL_BITS, SUBCLASS
from patentcat_training.fitting.context import TrainingContext
from patentcat_training.fitting.spec import Spec

_MOST_CANDIDATES = 1000
"""Of a class, for spanning selection, which compares every pair."""
_LEAST_EIGENVALUE = 0.05


class TreesSpec(Spec):
    kind: Literal["trees"] = "trees"
    fields: tuple[Literal["cpc", "ipc"], ...]
    per_class: PositiveInt = 200
    most_prototypes: PositiveInt = 2000
    most_codes: PositiveInt | None = None
    """Of a prototype. Large trees are slow to compare and near to nothing."""
    selection: Literal["random", "spanning"] = "random"
    costs: Costs = Costs()
    kernel: bool = False
    """Whether features are a kernel map of the trees' overlaps, instead of the bare distances."""

    def fit(self, context: TrainingContext, key: str) -> Distances | None:
        codes = [tuple(dict.fromkeys(listed)) for listed in context.whole.codes(self.fields)]
        limit = max(self.most_codes or np.inf, min(filter(None, map(len, codes)), default=0))
        by_class: dict[int, dict[frozenset[str], int]] = {}
        for row in np.random.default_rng(context.seed).permutation(len(codes)).tolist():
            if 0 < len(codes[row]) <= limit:
                by_class.setdefault(int(context.data.main[row]), {}).setdefault(frozenset(codes[row]), row)
        if not by_class:
            return None
        ranked = [list(rows.values()) for rows in by_class.values()]
        if self.selection == "spanning":
            for rows in ranked:
                distances = context.distances([codes[row] for row in rows[:_MOST_CANDIDATES]], self.fields, self.costs)
                rows[:] = [rows[at] for at in spanning_order(distances)]
        turns = zip_longest(*(rows[: self.per_class] for rows in ranked))
        chosen = [row for turn in turns for row in turn if row is not None][: self.most_prototypes]
        paths, seen = context.trees.paths(codes[row] for row in chosen), context.whole.paths(self.fields).values
        whitening = None
        if self.kernel:
            similarity = overlaps(EditDistances(paths, self.costs), paths).astype(np.float64)
            values, vectors = np.linalg.eigh(similarity + similarity.T)
            # Edit distances are not Euclidean, so some eigenvalues are negative.
            whitening = (vectors / np.sqrt(np.abs(values / 2) + _LEAST_EIGENVALUE)).astype(np.float32)
        patents = context.data.patents
        return Distances(
            key=key,
            fields=self.fields,
            prototypes=tuple(
                Prototype(id=patents[row].id, labels=patents[row].labels or (), codes=codes[row]) for row in chosen
            ),
            paths=paths.values,
            path_starts=paths.starts,
            costs=self.costs,
            subclasses=np.unique(seen[seen & LEVEL_BITS == SUBCLASS]),
            whitening=whitening,
        )


def spanning_order(distances: Floats) -> list[int]:
    """The median tree first, then always the tree farthest from those already chosen."""
    order = [int(distances.sum(axis=1).argmin())]
    nearest = distances[order[0]].copy()
    while len(order) < len(distances):
        nearest[order[-1]] = -1
        order.append(int(nearest.argmax()))
        np.minimum(nearest, distances[order[-1]], out=nearest)
    return order

"""Tree edit distances between all of a data set's patents: worked out once, and sliced for each fold and setting."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from patentcat.kernels.arrays import Floats
from patentcat.taxonomy.prototypes import Costs, EditDistances
from patentcat.taxonomy.trees import CodeTrees

MOST_TREES = 4000
"""Past this many distinct trees, the table would be larger than the slices that a search takes from it."""
Codes = Iterable[Iterable[str]]


@dataclass(frozen=True)
class DistanceTable:
    places: dict[frozenset[str], int]
    values: Floats

    @classmethod
    def of(cls, codes: Codes, trees: CodeTrees, costs: Costs) -> Self | None:
        distinct = list(dict.fromkeys(map(frozenset, codes)))
        if len(distinct) > MOST_TREES:
            return None
        paths = trees.paths([tuple(symbols) for symbols in distinct])
        values = EditDistances(paths, costs)(paths).astype(np.float32)
        return cls({symbols: place for place, symbols in enumerate(distinct)}, values)

    def between(self, codes: Codes, prototypes: Codes) -> Floats:
        rows, columns = ([self.places[frozenset(symbols)] for symbols in side] for side in (codes, prototypes))
        return self.values[rows][:, columns].copy(order="C")


Tables = Mapping[tuple[tuple[str, ...], Costs], DistanceTable | None]
"""By a view's fields and costs."""

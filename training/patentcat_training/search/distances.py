"""Tree edit distances between all of a data set's patents: worked out once, and sliced for each fold and setting."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from patentcat.arrays import Floats
from patentcat.patent import Patent
from patentcat.taxonomy.prototypes import Costs, EditDistances
from patentcat.taxonomy.trees import CodeTrees
from patentcat.views.base import Batch, View
from patentcat.views.distances import Distances
from patentcat_training.workbench import TrainingBatch, ViewSpec, Workbench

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
        paths = trees.paths([tuple(own) for own in distinct])
        values = EditDistances(paths, costs)(paths).astype(np.float32)
        return cls({own: place for place, own in enumerate(distinct)}, values)

    def between(self, codes: Codes, prototypes: Codes) -> Floats:
        rows, columns = ([self.places[frozenset(own)] for own in side] for side in (codes, prototypes))
        return self.values[rows][:, columns].copy(order="C")


Tables = Mapping[tuple[tuple[str, ...], Costs], DistanceTable | None]
"""By a view's fields and costs."""


class TabledBatch(TrainingBatch):
    def __init__(self, patents: Sequence[Patent], trees: CodeTrees, tables: Tables) -> None:
        super().__init__(patents, trees)
        self._tables = tables

    def distances(self, view: Distances) -> Floats:
        if table := self._tables.get((view.fields, view.costs)):
            return table.between(self.codes(view.fields), (prototype.codes for prototype in view.prototypes))
        return super().distances(view)


@dataclass
class TabledWorkbench(Workbench):
    tables: Tables = field(default_factory=dict)
    mark: str = ""
    """Added to its views' keys. Features are kept by key, and each fold's views give different ones."""

    def view(self, spec: ViewSpec) -> View | None:
        if (view := super().view(spec)) is None:
            return None
        key = view.key + self.mark
        return self.whole.once(("marked", key), lambda: view.model_copy(update={"key": key}))

    @cached_property
    def whole(self) -> Batch:
        return TabledBatch(self.data.patents, self.trees, self.tables)

    def distances(self, codes: Sequence[tuple[str, ...]], fields: tuple[str, ...], costs: Costs) -> Floats:
        table = self.tables.get((fields, costs))
        return table.between(codes, codes) if table else super().distances(codes, fields, costs)

"""k nearest neighbours, by Euclidean distance."""

from collections.abc import Sequence
from typing import Literal

from pydantic import Field, PositiveInt

from patentcat.arrays import Floats, Ints
from patentcat.heads.linear import Linear
from patentcat.heads.neighbours import Neighbours
from patentcat.matrix import Matrix
from patentcat_training.heads.subsets import at_most, constant, examples_of, take
from patentcat_training.spec import Spec


class NeighboursSpec(Spec):
    kind: Literal["neighbours"] = "neighbours"
    k: PositiveInt = 10
    most_patents: int = Field(10_000, ge=1, le=50_000)
    """Every patent classified is compared with this many at most."""

    def fit(
        self, features: Matrix, targets: Floats, subsets: Sequence[Ints], multi_label: bool, seed: int
    ) -> list[Neighbours | Linear]:
        return [
            Neighbours(examples=examples_of(take(features, rows)), targets=targets[rows], k=min(self.k, len(rows)))
            if len(rows)
            else constant(features, targets, rows)
            for rows in (at_most(self.most_patents, targets, subset, seed) for subset in subsets)
        ]

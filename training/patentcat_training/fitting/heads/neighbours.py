"""k nearest neighbours, by Euclidean distance."""

from collections.abc import Sequence
from typing import Literal

from pydantic import Field, PositiveInt

from patentcat.categories import Categories
from patentcat.kernels.arrays import Floats, Ints
from patentcat.kernels.matrix import Matrix, take
from patentcat.model.heads.linear import Linear
from patentcat.model.heads.neighbours import Neighbours
from patentcat_training.fitting.heads.subsets import at_most, constant, examples_of
from patentcat_training.fitting.spec import Spec


class NeighboursSpec(Spec):
    kind: Literal["neighbours"] = "neighbours"
    k: PositiveInt = 10
    sharpness: float = Field(0, ge=0)
    """A vote falls as `exp(-sharpness * distance**2)`. With 0, all k count alike."""
    knee: float = Field(0, ge=0)
    """As for ridge."""
    most_patents: int = Field(10_000, ge=1, le=50_000)
    """Every patent classified is compared with this many at most."""

    def fit(
        self, features: Matrix, targets: Floats, subsets: Sequence[Ints], categories: Categories, seed: int
    ) -> list[Neighbours | Linear]:
        return [
            Neighbours(
                examples=examples_of(take(features, rows)),
                targets=targets[rows],
                k=min(self.k, len(rows)),
                sharpness=self.sharpness,
                knee=self.knee / targets.shape[1] ** 0.5,
            )
            if len(rows)
            else constant(features, targets, rows)
            for rows in (at_most(self.most_patents, targets, subset, seed) for subset in subsets)
        ]

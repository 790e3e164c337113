"""Neural learners."""

from collections.abc import Sequence
from typing import Literal

from patentcat.arrays import Floats, Ints
from patentcat.heads.neural import Neural
from patentcat.matrix import Matrix
from patentcat_training.spec import Spec


class NeuralSpec(Spec):
    kind: Literal["neural"] = "neural"

    def fit(
        self, features: Matrix, targets: Floats, subsets: Sequence[Ints], multi_label: bool, seed: int
    ) -> list[Neural]:
        raise NotImplementedError

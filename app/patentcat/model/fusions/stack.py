"""Stacking: a head classifies the members' probabilities."""

from typing import Literal

import numpy as np

from patentcat.kernels.arrays import Bools, Floats
from patentcat.model.fusions.tempered import Tempered, weighted_mean
from patentcat.model.heads import AnyHead


class Stack(Tempered):
    kind: Literal["stack"] = "stack"
    head: AnyHead

    def evidence(self, beliefs: Floats, known: Bools) -> Floats:
        return self.head.scores(stacked(beliefs, known))


def stacked(beliefs: Floats, known: Bools) -> Floats:
    """[patent, member x class]. A member that abstains is taken to agree with the others.

    The head then meets nothing strange in a patent that lacks a field which all the training patents had.
    """
    filled = np.where(known[:, :, None], beliefs, weighted_mean(beliefs, known))
    return np.hstack(list(filled), dtype=np.float32)

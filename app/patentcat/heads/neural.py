"""A neural network in ONNX form."""

from typing import Literal

from patentcat.arrays import Floats
from patentcat.matrix import Matrix
from patentcat.part import Part


class Neural(Part):
    kind: Literal["neural"] = "neural"

    def scores(self, features: Matrix) -> Floats:
        raise NotImplementedError

"""The neural learners that a recipe can name. Torch is imported only when one is fitted."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from pydantic import Field, PositiveFloat, PositiveInt

from patentcat.categories import Categories
from patentcat.errors import InputError, require
from patentcat.kernels.arrays import Floats, Ints
from patentcat.kernels.matrix import Matrix
from patentcat.model.heads.neural import Neural
from patentcat.model.views.sequences import PieceSequence, Tokens, WordSequence
from patentcat_training.fitting.spec import Spec


class NeuralSpec(Spec):
    kind: Literal["neural"] = "neural"
    network: Literal["bi-lstm", "bi-gru", "lstm", "gru", "cnn", "transformer"] = "bi-lstm"
    units: int = Field(100, ge=1, le=4096)
    """In each direction; or the CNN's filters."""
    window: int = Field(3, ge=1, le=15)
    """The words that a filter of the CNN sees."""
    dimensions: int = Field(100, ge=1, le=4096)
    """The length of a word's vector, where the view names no pretrained ones."""
    freeze_vectors: bool = False
    dropout: float = Field(0.5, ge=0, lt=1)
    batch: PositiveInt = 32
    epochs: PositiveInt | None = None
    """By default 15, or 4 for a transformer."""
    learning_rate: PositiveFloat | None = None
    """At its peak. By default 0.01, or 0.0001 for a transformer."""

    def fit(
        self, features: Matrix, targets: Floats, subsets: Sequence[Ints], categories: Categories, seed: int
    ) -> list[Neural]:
        """A head for each subset of the rows. A row counts as often as a subset repeats it."""
        needed = PieceSequence if self.network == "transformer" else WordSequence
        if not (isinstance(features, Tokens) and isinstance(features.view, needed)):
            kind = needed.model_fields["kind"].default
            raise InputError(f"A learner with the network {self.network!r} needs one view, of the kind {kind!r}.")
        require("deep", "torch", "onnx", "onnxruntime")
        from patentcat_training.fitting.deep.fitting import fit_networks

        return [
            Neural(graph=np.frombuffer(network.to_onnx(), np.uint8), classes=targets.shape[1])
            for network in fit_networks(self, features, targets, subsets, categories, seed)
        ]

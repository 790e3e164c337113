"""A patent's text as the vector that a pretrained sentence encoder gives it."""

from functools import cached_property
from typing import ClassVar, Literal

import numpy as np

from patentcat.component import Stored
from patentcat.errors import BundleError
from patentcat.model.views.base import FeatureBatch, Features, View
from patentcat.model.views.sentence_encoder import SentenceEncoder, load_encoder
from patentcat.settings import Settings


class Encoder(View):
    kind: Literal["encoder"] = "encoder"
    slow: ClassVar[bool] = True
    source: str
    revision: str | None
    checksum: str
    tokens: int
    edition: Literal[1, 2] = 1
    """1 keeps the vectors that release 0.1.0 trained on. It knew two kinds of pooling, by their older spelling,
    left external weights out of the checksum, and took text that is rich in formulas for a foreign language."""
    centre: Stored
    """Taken from each vector: what the patents of one field share says nothing about their classes."""

    @cached_property
    def encoder(self) -> SentenceEncoder:
        source = str(Settings.read().encoder_folder or self.source)
        encoder = load_encoder(source, self.revision, self.edition)
        if encoder.checksum != self.checksum:
            raise BundleError(
                f"The encoder at {source} is not the one this model was trained with ({self.source})."
                " Set PATENTCAT_ENCODER_FOLDER to a copy of that one, or retrain."
            )
        return encoder

    def features(self, batch: FeatureBatch) -> Features:
        vectors = batch.encode(self.encoder, self.fields, self.tokens)
        known = np.count_nonzero(vectors, axis=1) > 0
        vectors = vectors - self.centre
        vectors *= known[:, None] / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
        return Features(vectors, known)

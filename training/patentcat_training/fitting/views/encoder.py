"""Choosing a pretrained encoder, and centring its vectors on the training patents."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from patentcat.model.views.encoder import Encoder
from patentcat.model.views.sentence_encoder import load_encoder
from patentcat_training.fitting.context import TrainingContext
from patentcat_training.fitting.spec import Spec


class EncoderSpec(Spec):
    kind: Literal["encoder"] = "encoder"
    fields: tuple[Literal["title", "abstract", "claims", "description"], ...] = ("title", "abstract")
    model: str = "Xenova/all-MiniLM-L6-v2"
    """A Hugging Face name or a folder."""
    tokens: int = Field(256, ge=8, le=8192)

    def fit(self, context: TrainingContext, key: str) -> Encoder | None:
        source = str(Path(self.model).resolve()) if Path(self.model).is_dir() else self.model
        encoder = load_encoder(source, None, 2)
        tokens = min(self.tokens, encoder.token_limit or self.tokens)
        vectors = context.whole.encode(encoder, self.fields, tokens)
        if not vectors.any():
            return None
        view = Encoder(
            key=key,
            fields=self.fields,
            source=source,
            revision=encoder.revision,
            checksum=encoder.checksum,
            tokens=tokens,
            edition=2,
            # Half the mean: the whole of it would leave only noise of the most typical patents.
            centre=vectors[vectors.any(axis=1)].mean(axis=0) / 2,
        )
        view.__dict__["encoder"] = encoder
        return view

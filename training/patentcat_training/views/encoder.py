"""Choosing a pretrained encoder, and centring its vectors on the training patents."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from patentcat.views.encoder import Encoder
from patentcat.views.transformer import load_transformer
from patentcat_training.spec import Spec
from patentcat_training.workbench import Workbench


class EncoderSpec(Spec):
    kind: Literal["encoder"] = "encoder"
    fields: tuple[Literal["title", "abstract", "claims", "description"], ...] = ("title", "abstract")
    model: str = "Xenova/all-MiniLM-L6-v2"
    """A Hugging Face name or a folder."""
    tokens: int = Field(256, ge=8, le=8192)

    def fit(self, bench: Workbench, key: str) -> Encoder | None:
        source = str(Path(self.model).resolve()) if Path(self.model).is_dir() else self.model
        transformer = load_transformer(source, None, 2)
        tokens = min(self.tokens, transformer.token_limit or self.tokens)
        vectors = bench.whole.encode(transformer, self.fields, tokens)
        if not vectors.any():
            return None
        view = Encoder(
            key=key,
            fields=self.fields,
            source=source,
            revision=transformer.revision,
            checksum=transformer.checksum,
            tokens=tokens,
            edition=2,
            # Half the mean: the whole of it would leave only noise of the most typical patents.
            centre=vectors[vectors.any(axis=1)].mean(axis=0) / 2,
        )
        view.__dict__["transformer"] = transformer
        return view

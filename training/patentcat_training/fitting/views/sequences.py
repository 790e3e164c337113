"""Vocabularies for the views that give a text's tokens in order."""

import zlib
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import Field, PositiveInt

from patentcat.errors import require
from patentcat.kernels.arrays import Ints
from patentcat.model.views.sequences import PieceSequence, WordSequence
from patentcat_training.fitting.context import TrainingContext
from patentcat_training.fitting.spec import Spec
from patentcat_training.fitting.views.word_vectors import read_vectors

_FOREIGN = 0.25
"""A text is foreign if its share of known words is under this part of what a new text of the field would have."""


class _SequenceSpec(Spec):
    fields: tuple[Literal["title", "abstract", "claims", "description"], ...] = Field(
        ("title", "abstract"), min_length=1
    )

    def _words(self, context: TrainingContext, limit: int) -> tuple[Ints, Ints, float]:
        """The words seen twice or more, commonest first; those seen once; and the view's `least_known`."""
        keys, counts = np.unique(context.whole.words(self.fields, limit).keys, return_counts=True)
        order, repeated = np.argsort(-counts, kind="stable"), counts[counts > 1]
        return keys[order[: len(repeated)]], keys[counts == 1], _FOREIGN * repeated.sum() / max(counts.sum(), 1)


class WordSequenceSpec(_SequenceSpec):
    kind: Literal["word-sequence"] = "word-sequence"
    first_words: int = Field(60, ge=1, le=5000)
    most_words: PositiveInt = 30_000
    vectors: str | None = None
    """A text file of word2vec, GloVe or fastText vectors."""

    def fit(self, context: TrainingContext, key: str) -> WordSequence | None:
        words, rare, least_known = self._words(context, self.first_words)
        if not len(words):
            return None
        path = self.vectors and str(Path(self.vectors).expanduser().resolve())
        if path:
            # A word with a vector means something even where training saw it once, or never.
            pretrained = read_vectors(path).keys
            others = pretrained[~np.isin(pretrained, np.append(words, rare))]
            words = np.concatenate([words, rare[np.isin(rare, pretrained)], others])
        return WordSequence(
            key=key,
            fields=self.fields,
            limit=self.first_words,
            vocabulary=np.sort(words[: self.most_words]),
            least_known=least_known,
            vectors=path or None,
        )


class PieceSequenceSpec(_SequenceSpec):
    kind: Literal["piece-sequence"] = "piece-sequence"
    model: str = "sentence-transformers/all-MiniLM-L6-v2"
    """A Hugging Face name or a folder."""
    tokens: int = Field(128, ge=8, le=8192)
    multilingual: bool = False
    """Whether the transformer can be trusted with languages that the training patents are not in."""

    def fit(self, context: TrainingContext, key: str) -> PieceSequence | None:
        require("deep", "torch", "transformers")
        from patentcat_training.fitting.pretrained import load_tokenizer, longest_input

        repeated, rare, least_known = self._words(context, self.tokens)
        if not len(words := np.append(repeated, rare)):
            return None
        tokenizer = load_tokenizer(self.model)
        return PieceSequence(
            key=key,
            fields=self.fields,
            limit=min(self.tokens, longest_input(self.model)),
            vocabulary=np.sort(words),
            least_known=-1 if self.multilingual else least_known,
            model=self.model,
            tokenizer=np.frombuffer(zlib.compress(tokenizer.backend_tokenizer.to_str().encode()), np.uint8),
            pieces=len(tokenizer),
        )

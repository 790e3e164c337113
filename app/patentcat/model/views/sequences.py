"""A patent's text as a sequence of tokens, for the neural head: its words, or a transformer's pieces of words."""

import zlib
from functools import cached_property
from typing import Any, Literal

import numpy as np

from patentcat.component import Stored
from patentcat.errors import require
from patentcat.kernels.arrays import Bools, Ints, Ragged, starts_of
from patentcat.kernels.matrix import Rows
from patentcat.model.views.base import FeatureBatch, Features, View
from patentcat.model.views.tokenizer import read_tokenizer


class Tokens(Rows):
    """Rows whose columns are a text's tokens in order, repeats included. To any other head they are counts."""

    view: "WordSequence | PieceSequence"
    """What the tokens stand for, which fitting needs in order to start from pretrained weights."""


class _Sequence(View):
    limit: int
    vocabulary: Stored
    """The sorted keys of the known words."""
    least_known: float
    """The share of words that must be known, or the text is taken to be foreign. -1: any text will do."""

    def _known_words(self, batch: FeatureBatch) -> tuple[Ragged, Bools]:
        """The places in the vocabulary of each text's known words, and whether it has enough of them."""
        words = batch.words(self.fields, self.limit)
        places = np.searchsorted(self.vocabulary, words.keys).clip(max=len(self.vocabulary) - 1)
        found = self.vocabulary[places] == words.keys
        counts = np.diff(np.append(0, found.cumsum())[words.starts])
        known = counts > self.least_known * np.diff(words.starts)
        kept = found & known.repeat(np.diff(words.starts))
        return Ragged(places[kept], np.append(0, (counts * known).cumsum())), known


class WordSequence(_Sequence):
    kind: Literal["word-sequence"] = "word-sequence"
    vectors: str | None
    """The file of word vectors that training starts from. Classifying does not read it."""

    def features(self, batch: FeatureBatch) -> Features:
        words, known = self._known_words(batch)
        return Features(_tokens(self, *words, len(self.vocabulary)), known)


class PieceSequence(_Sequence):
    kind: Literal["piece-sequence"] = "piece-sequence"
    model: str
    """The transformer that training starts from. Classifying does not read it."""
    tokenizer: Stored
    """Its `tokenizer.json`, compressed."""
    pieces: int

    @cached_property
    def _tokenizer(self) -> Any:
        require("deep-serve", "tokenizers")
        return read_tokenizer(zlib.decompress(self.tokenizer.tobytes()), self.limit)

    def warm_up(self) -> None:
        self._tokenizer.encode("patent")

    def features(self, batch: FeatureBatch) -> Features:
        _, known = self._known_words(batch)
        rows: list[list[int]] = [
            self._tokenizer.encode(text.strip()[: 20 * self.limit].encode(errors="replace").decode()).ids if use else []
            for text, use in zip(batch.texts(self.fields), known, strict=True)
        ]
        ids = np.array([piece for row in rows for piece in row], np.int64)
        return Features(_tokens(self, ids, starts_of([len(row) for row in rows]), self.pieces), known)


def _tokens(view: WordSequence | PieceSequence, ids: Ints, starts: Ints, width: int) -> Tokens:
    tokens = Tokens(np.ones(len(ids), np.float32), ids.astype(np.uint32), starts, width)
    tokens.view = view
    return tokens

"""The shipped background: the TF-IDF rows of some thousand patents from all fields. It holds no text."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array

from patentcat.kernels.arrays import Array, Floats, Ints, Ragged
from patentcat.model.views.terms import CodeTerms, Terms, TextTerms
from patentcat.model.views.vector_table import FIRST_WORDS, SHIPPED, built_in_table
from patentcat.patent import CODE_FIELDS

Sparse: TypeAlias = "csr_array[np.float32]"
FILE = SHIPPED / "background.npz"
_SHRINKAGE = 5
"""The vectors' covariance is mixed with this many times its mean variance, so that whitening is mild."""


def term_view(kind: str, vocabulary: Ints, weights: Floats) -> Terms:
    """How the background's `words` and `codes` are read. Unknown codes are mostly subgroups, which don't count."""
    text = kind == "words"
    return Terms(
        key=f"topic {kind}",
        fields=("title", "abstract") if text else CODE_FIELDS,
        source=TextTerms(runs=(1, 1), characters=0, limit=FIRST_WORDS) if text else CodeTerms(),
        vocabulary=vocabulary,
        weights=weights.astype(np.float32),
        unknown_weight=float(weights.max()) * text,
        least_known=0,
        sublinear=True,
        norm="l2",
    )


@dataclass(frozen=True)
class Background:
    """The background's words, or its codes."""

    kind: str
    vocabulary: Ints
    weights: Floats
    rows: Sparse
    titles: Sparse
    """The same patents' rows from their titles alone. For codes, the same as `rows`."""

    @cached_property
    def vectors(self) -> Floats:
        """[term, dimension]: from the built-in table, or zeros."""
        table = built_in_table()
        if self.kind == "codes":
            return table.of_codes(Ragged(self.vocabulary, np.arange(len(self.vocabulary) + 1)))
        order = np.argsort(table.words)
        places = order[np.searchsorted(table.words[order], self.vocabulary).clip(max=len(order) - 1)]
        vectors = table.rows[places] * (table.scales[places] * (table.words[places] == self.vocabulary))[:, None]
        # The rows already weigh rare words up, as the vectors' lengths do.
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9) ** 0.5, np.float32)

    @cached_property
    def spread(self) -> tuple[Floats, Floats]:
        """The mean of the patents' vectors, and the inverse of their covariance."""
        vectors = self.rows @ self.vectors
        covariance = np.cov(vectors.T, dtype=np.float32)
        covariance += _SHRINKAGE * covariance.diagonal().mean() * np.eye(len(covariance), dtype=np.float32)
        return vectors.mean(axis=0), np.linalg.inv(covariance)


@cache
def background(kind: str) -> Background:
    arrays = _arrays()
    vocabulary = arrays[f"{kind}_vocabulary"]

    def rows(name: str) -> Sparse:
        values, columns, starts = (arrays[f"{name}_{part}"] for part in ("values", "columns", "starts"))
        parts = (values / np.float32(255), columns.astype(np.int32), starts.astype(np.int32))
        return csr_array(parts, shape=(len(starts) - 1, len(vocabulary)))

    weights = arrays[f"{kind}_weights"].astype(np.float32)
    return Background(kind, vocabulary, weights, rows(kind), rows("titles" if kind == "words" else kind))


def main_groups() -> Ints:
    """The keys of those of the CPC and the IPC, with the retired ones that the background's corpus has."""
    return _arrays()["groups"]


@cache
def _arrays() -> dict[str, Array]:
    with np.load(FILE, allow_pickle=False) as arrays:
        return dict(arrays)

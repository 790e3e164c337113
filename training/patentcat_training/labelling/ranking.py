"""Ranks unread patents by how likely each is to be relevant. It learns in a moment, from the export itself."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Final, NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack
from scipy.sparse.linalg import lsqr

from patentcat.kernels.arrays import Bools, Floats, Ints
from patentcat.kernels.matrix import as_scipy
from patentcat.model.views.base import FeatureBatch, with_abstract
from patentcat.model.views.terms import CodeTerms, TextTerms
from patentcat.model.views.vector_table import built_in_table
from patentcat.patent import CODE_FIELDS, Patent
from patentcat.taxonomy.scheme import NO_SCHEME
from patentcat.taxonomy.trees import CodeTrees
from patentcat_training.fitting.views.terms import CodesSpec, TextSpec

_AT_ONCE, _FIRST_WORDS = 3000, 300
_TEXT: Final = ("title", "abstract")
_SHARES = {"words": 0.7, "characters": 1.3, "codes": 1.0, "text vector": 0.25, "code vector": 0.1}
_CENTRING = 0.75
_RELEVANT, _IRRELEVANT, _PRESUMED = 2.0, 0.2, 0.02
"""The weight of each kind of example, where the ridge penalty is 1. What counts is to miss no relevant patent."""
_PRESUMED_COUNT = 50
_RERANKED, _NEAR_RELEVANT, _NEAR_IRRELEVANT = 200, 0.5, 0.2


class Ranking(NamedTuple):
    rows: Ints
    """The best first."""
    scores: Floats
    nearest: dict[int, int]
    """For the first rows, the relevant patent that each is most like."""


class Ranker:
    """Words, codes and word vectors, weighted by a sample of these patents. It can rank round after round."""

    def __init__(self, patents: Sequence[Patent], always: Sequence[int] = ()) -> None:
        """The vocabulary has the terms of the rows in `always`, as well as the sample's."""
        self._patents, self._trees = patents, CodeTrees(NO_SCHEME)
        rows = np.random.default_rng(0).permutation(len(patents))[:_AT_ONCE].tolist()
        self._sample = batch = self._batch(sorted({*rows, *always[:_AT_ONCE]}))
        text = TextSpec(most_terms=50_000)
        self._views = {
            "words": text.fit_terms(batch, 0, "words", TextTerms(runs=(1, 2), characters=0, limit=_FIRST_WORDS), _TEXT),
            "characters": text.fit_terms(
                batch, 0, "characters", TextTerms(runs=(1, 1), characters=4, limit=_FIRST_WORDS), _TEXT
            ),
            "codes": CodesSpec().fit_terms(batch, 0, "codes", CodeTerms(), ("cpc", "ipc")),
        }
        self._centres = {
            name: _CENTRING * vectors.sum(axis=0) / max(int(vectors.any(axis=1).sum()), 1)
            for name, vectors in _word_vectors(batch).items()
        }

    def rank(self, labelled: Ints, relevant: Bools, unread: Ints, wanted: int, seed: int = 0) -> Ranking:
        """A ridge ranks all of `unread`. Its best then move up for being like some relevant patent.

        `relevant` is the answer for each of `labelled`. A few random unread patents count a little as irrelevant.
        """
        presumed = np.random.default_rng([seed, len(labelled)]).permutation(unread)[:_PRESUMED_COUNT]
        examples = self._features(np.concatenate([labelled, presumed]))
        signs = np.concatenate([np.where(relevant, 1, -1), -np.ones(len(presumed))])
        roots = np.sqrt([*np.where(relevant, _RELEVANT, _IRRELEVANT), *[_PRESUMED] * len(presumed)]).astype(np.float32)
        design = diags_array(roots) @ hstack([examples, csr_array(np.ones((len(signs), 1), np.float32))], "csr")
        weights = lsqr(design, (roots * signs).astype(np.float32), damp=1, atol=1e-3, btol=1e-3)[0][:-1]
        parts = np.array_split(unread, -(-len(unread) // _AT_ONCE))
        scores = np.concatenate([self._features(part) @ weights.astype(np.float32) for part in parts])

        best = np.argsort(-scores, kind="stable")[: max(_RERANKED, 2 * wanted)]
        known, nearest = examples[: len(labelled)], dict[int, int]()
        for part in np.array_split(best, -(-len(best) // _RERANKED)):
            likeness = (known @ self._features(unread[part]).T).toarray()
            scores[part] += _NEAR_RELEVANT * likeness[relevant].max(axis=0)
            scores[part] += _NEAR_IRRELEVANT * (1 - likeness[~relevant].max(axis=0, initial=0))
            closest = labelled[relevant][likeness[relevant].argmax(axis=0)]
            nearest |= dict(zip(unread[part].tolist(), closest.tolist(), strict=True))
        order = np.argsort(-scores, kind="stable")
        return Ranking(unread[order], scores[order], nearest)

    def _batch(self, rows: Sequence[int]) -> FeatureBatch:
        return FeatureBatch([with_abstract(self._patents[row]) for row in rows], self._trees)

    def _features(self, rows: Ints) -> Any:
        is_whole = len(self._sample) == len(self._patents)
        return self._of_sample[rows] if is_whole else self._of_batch(self._batch(rows.tolist()))

    @cached_property
    def _of_sample(self) -> Any:
        return self._of_batch(self._sample)

    def _of_batch(self, batch: FeatureBatch) -> Any:
        """Sparse rows of length 1."""
        parts: dict[str, Any] = {name: as_scipy(batch.features(v).matrix) for name, v in self._views.items() if v}
        for name, vectors in _word_vectors(batch).items():
            parts[name] = _unit(csr_array((vectors - self._centres[name]) * vectors.any(axis=1, keepdims=True)))
        return _unit(hstack([part * _SHARES[name] ** 0.5 for name, part in parts.items()], "csr", np.float32))


def _word_vectors(batch: FeatureBatch) -> dict[str, Floats]:
    table = built_in_table()
    return {
        "text vector": table.of_words(batch.words(_TEXT, _FIRST_WORDS)),
        "code vector": table.of_codes(batch.paths(CODE_FIELDS)),
    }


def _unit(rows: Any) -> Any:
    from sklearn.preprocessing import normalize

    return csr_array(normalize(rows, copy=False))

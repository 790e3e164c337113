"""Fitting the table, so that its sums point where the teacher's vectors do, and a patent's text where its codes do."""

import random
from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array, vstack

from patentcat.kernels.arrays import Floats, Ints
from patentcat.kernels.matrix import as_scipy
from patentcat.model.views.vector_table import NO_WORD, VectorTable
from patentcat.patent import Patent
from patentcat.taxonomy.scheme import NO_SCHEME, Scheme
from patentcat.taxonomy.trees import CodeTrees
from patentcat_training.distilling.concepts import concepts_of
from patentcat_training.distilling.counting import vocabulary, words_of

Sparse: TypeAlias = "csr_array[np.float32]"
_WORDS_PER_CODE, _PARENT_WEIGHT = 3, 0.7
_SUBGROUPS_TAUGHT = 0.16
"""The share of the subgroups whose titles the teacher reads, with every main group's."""
_EPOCHS, _BATCH, _PAIRS, _RATE, _TEMPERATURE = 4, 512, 256, 0.04, 0.1


def distil(
    patents: Sequence[Patent],
    scheme: Scheme,
    teacher: Callable[[Sequence[str]], Floats],
    common_words: Sequence[str] = (),
    dimensions: int = 128,
    buckets: int = 8192,
) -> VectorTable:
    texts = [f"{patent.title}\n{patent.abstract}".strip() for patent in patents]
    keys, names, counts = vocabulary([*texts, *map(scheme.title, scheme.titles)], common_words)
    lessons = [texts, [patent.title for patent in patents], _title_lines(scheme), names]
    targets = _reduced([teacher(lesson) for lesson in lessons], dimensions)
    blank = np.zeros((len(keys) + buckets, dimensions), np.float32)
    table = _table(keys, blank, np.zeros(0, np.int64), np.zeros((0, _WORDS_PER_CODE), np.uint16))
    weights = _weights(table, [text for lesson in lessons for text in lesson])

    # Words start from the teacher's vectors, damped where they are common, and 4-grams from a regression on those.
    start = targets[-len(keys) :] * (1e-3 / (1e-3 + counts / counts.sum()))[:, None]
    unseen = _table(np.arange(len(keys)) * 8, blank, table.codes, table.code_words)
    grams = _weights(unseen, names)[:, len(keys) :]
    rows = np.vstack([start, np.linalg.solve((grams.T @ grams).toarray() + 10 * np.eye(buckets), grams.T @ start)])
    rows = rows.astype(np.float32)

    codes, titles = _code_titles(table, scheme)
    paths = CodeTrees(NO_SCHEME).paths(patent.cpc + patent.ipc for patent in patents)
    optimiser, rng = _Adagrad(rows), np.random.default_rng(0)
    for epoch in range(_EPOCHS):
        table = _table(keys, rows, codes, _telling_words(titles, rows))
        coded = csr_array(as_scipy(table.code_weights(paths)))
        paired = np.flatnonzero(np.diff(coded.indptr))
        batches = np.array_split(rng.permutation(len(targets)), 1 + len(targets) // _BATCH)
        for step, batch in enumerate(batches):
            pairs = rng.permutation(paired)[:_PAIRS]
            rate = _RATE * (1 - 0.9 * (epoch + step / len(batches)) / _EPOCHS)
            optimiser.step(csr_array(vstack([weights[batch], weights[pairs], coded[pairs]])), targets[batch], rate)
    concepts = dict(zip(("concepts", "concept_weights"), concepts_of(rows[: len(keys)], counts), strict=True))
    return VectorTable.model_validate(dict(_table(keys, rows, codes, _telling_words(titles, rows))) | concepts)


class _Adagrad:
    """Changes `rows` in place, with a step size for each row."""

    def __init__(self, rows: Floats) -> None:
        self._rows, self._squares = rows, np.full(len(rows), 1e-5, np.float32)

    def step(self, weights: Sparse, targets: Floats, rate: float) -> None:
        """`weights` has a text for each target, then patents' texts, then those patents' codes.

        The first climb the cosine to their targets. The others descend a contrastive loss (InfoNCE).
        """
        used, columns = np.unique(weights.indices, return_inverse=True)
        weights = csr_array((weights.data, columns, weights.indptr), shape=(weights.shape[0], len(used)))
        sums = weights @ self._rows[used]
        lengths = np.linalg.norm(sums, axis=1, keepdims=True).clip(1e-6)
        sums /= lengths
        texts, codes = np.split(sums[len(targets) :], 2)
        odds = np.exp(texts @ codes.T / _TEMPERATURE)
        errors = np.eye(len(odds), dtype=np.float32) - (odds / odds.sum(axis=0) + odds / odds.sum(axis=1)[:, None]) / 2
        pulls = np.vstack([targets, errors @ codes, errors.T @ texts])
        gradient = weights.T @ ((pulls - sums * (pulls * sums).sum(axis=1, keepdims=True)) / lengths)
        self._squares[used] += (gradient**2).mean(axis=1)
        self._rows[used] += rate * gradient / np.sqrt(self._squares[used])[:, None]


def _title_lines(scheme: Scheme) -> list[str]:
    """For subclasses, main groups and a sample of subgroups: the title, then those of the groups above it."""
    rng, lines = random.Random(0), (scheme.lineage(symbol) for symbol in scheme.titles if len(symbol) >= 4)
    taught = (line[:2:-1] or line[-1:] for line in lines if len(line) <= 4 or rng.random() < _SUBGROUPS_TAUGHT)
    return ["; ".join(scheme.title(up).lower()[:150] for up in line if scheme.title(up)) for line in taught]


def _reduced(lessons: list[Floats], dimensions: int) -> Floats:
    """Unit vectors: each kind of text centred by itself, on the main components of all but the last, half whitened."""
    centred = [vectors - vectors.mean(axis=0) for vectors in lessons]
    variances, components = np.linalg.eigh(np.cov(np.vstack(centred[:-1]), rowvar=False))
    reduced = np.vstack(centred) @ (components[:, -dimensions:] / variances[-dimensions:] ** 0.25)[:, ::-1]
    unit: Floats = (reduced / np.linalg.norm(reduced, axis=1, keepdims=True).clip(1e-9)).astype(np.float32)
    return unit


def _weights(table: VectorTable, texts: Sequence[str]) -> Sparse:
    return csr_array(vstack([csr_array(as_scipy(table.word_weights(words, 0.0))) for words in words_of(texts)]))


def _code_titles(table: VectorTable, scheme: Scheme) -> tuple[Ints, Sparse]:
    """The symbols' sorted keys, and [symbol, word] for their titles and for those of the subgroups above them."""
    symbols = [symbol for symbol in scheme.titles if len(symbol) >= 4]
    places = {symbol: at for at, symbol in enumerate(symbols)}
    at, above, shares = zip(
        *(
            (at, places[up], _PARENT_WEIGHT**steps)
            for at, symbol in enumerate(symbols)
            for steps, up in enumerate(scheme.lineage(symbol)[:3:-1] or [symbol])
            if up in places
        ),
        strict=True,
    )
    lines = csr_array((np.array(shares, np.float32), (at, above)), shape=(len(symbols), len(symbols)))
    titles = lines @ _weights(table, [scheme.title(symbol) for symbol in symbols])[:, : len(table.words)]
    paths, starts = CodeTrees(NO_SCHEME).paths([symbol] for symbol in symbols)
    keys, order = np.unique(paths[starts[1:] - 1], return_index=True)
    return keys, csr_array(titles)[order]


def _telling_words(titles: Sparse, rows: Floats) -> Ints:
    """For each symbol, the words that add most to its title's vector."""
    symbols = np.repeat(np.arange(titles.shape[0]), np.diff(titles.indptr))
    order = np.lexsort((-titles.data * np.linalg.norm(rows, axis=1)[titles.indices], symbols))
    ranks = np.arange(len(order)) - titles.indptr[symbols]
    words, kept = np.full((titles.shape[0], _WORDS_PER_CODE), NO_WORD, np.uint16), ranks < _WORDS_PER_CODE
    words[symbols[kept], ranks[kept]] = titles.indices[order[kept]]
    return words


def _table(words: Ints, rows: Floats, codes: Ints, code_words: Ints) -> VectorTable:
    """With no concepts yet. Rows are rounded to 63 levels, so that they compress."""
    scales = np.abs(rows).max(axis=1).clip(1e-9) / 31
    levels = np.rint(rows / scales[:, None]).astype(np.int8)
    fields = {"words": words, "rows": levels, "scales": scales, "codes": codes, "code_words": code_words}
    return VectorTable.model_validate(fields | {"concepts": (), "concept_weights": ()})

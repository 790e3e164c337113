"""Learning a topic: ridge regression of its patents against the background, and thresholds from out-of-fold scores."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack
from scipy.special import expit

from patentcat.kernels.arrays import Bools, Floats, Ints
from patentcat.kernels.matrix import as_scipy
from patentcat.model.heads.linear import Linear
from patentcat.model.topic import LONG, LONG_TEXT, NO_TEXT, SHORT, Topic, TopicScore
from patentcat.model.views.base import FeatureBatch
from patentcat.model.views.terms import Terms
from patentcat.patent import Patent
from patentcat.taxonomy.trees import LEVEL_BITS, SUBGROUP
from patentcat_training.fitting.background import Background, Sparse, background, term_view

FEWEST = 3
"""Patents, below which no topic is learned from a kind of field."""
_FOLDS, _STEPS, _PENALTY = 5, 8, 0.004
_FITTED_ON = 3000
"""The background's first patents are the negatives. The others show what strangers score."""
_OF_VECTORS = 0.2
"""The share of a score that comes from word vectors, which reach the terms that the patents lack."""
_TITLE_WORDS = 10
_OF_TITLES = 2
"""A title alone may say nothing of the topic, more often than a sample shows, so refusing one costs more."""
_SHARES = np.linspace(0.3, 0.995, 80)


class _Scored(NamedTuple):
    """The topic's patents' scores, out of fold, and the strangers'. NaN for a patent that has no terms."""

    on_topic: Floats
    strangers: Floats


def fit_topic(batch: FeatureBatch, groups: Ints, english: Bools, with_codes: bool, loss: float) -> Topic | None:
    """None where nothing sets the patents apart from the background.

    `english` marks the patents whose text is to be read. Refusing one of the topic's costs `loss` times as much as
    letting in a stranger.
    """
    folds = np.unique(groups, return_inverse=True)[1] % _FOLDS
    text, codes, scored = None, None, dict[tuple[int, int], _Scored]()
    if english.sum() >= FEWEST:
        view = _view(background("words"), batch)
        rows, titles = (_rows(view, one, english) for one in (batch, FeatureBatch(_titles(batch.patents), batch.trees)))
        long = np.diff(rows.indptr) >= LONG_TEXT
        text, whole, scored[SHORT, 0] = _fit(background("words"), view, rows, titles, folds, long[english].mean() < 0.5)
        scored[LONG, 0] = whole._replace(on_topic=np.where(long, whole.on_topic, np.nan))
    if with_codes and len(batch.paths(("cpc", "ipc")).values):
        view = _view(background("codes"), batch)
        rows = _rows(view, batch, np.ones_like(english))
        if np.count_nonzero(np.diff(rows.indptr)) >= FEWEST:
            codes, by_codes, _ = _fit(background("codes"), view, rows, rows, folds, False)
            scored |= {(length, 1): _Scored(*map(np.add, one, by_codes)) for (length, _), one in scored.items()}
            scored[NO_TEXT, 1] = by_codes
    thresholds, shares = np.full((3, 2), -np.inf), dict[tuple[int, int], float]()
    for (length, coded), both in sorted(scored.items()):
        on_topic, strangers = (scores[~np.isnan(scores)] for scores in both)
        # A model of titles has seen no abstract. It refuses the same share of the background with them as without.
        share, kinds = shares.get((SHORT, coded), 0), coded + (length != NO_TEXT)
        if len(on_topic) >= FEWEST:
            share = _share(
                on_topic / kinds, strangers / kinds, loss, _OF_TITLES if (length, coded) == (SHORT, 0) else 1
            )
        shares[length, coded] = share
        thresholds[length, coded] = np.quantile(strangers, share) if share else -np.inf
    return Topic(text=text, codes=codes, thresholds=thresholds) if any(shares.values()) else None


def _share(on_topic: Floats, strangers: Floats, loss: float, caution: float) -> float:
    """The share of the background to refuse: that of the most gain, or 0 if there is none."""
    cuts, count = np.quantile(strangers, _SHARES), len(on_topic)
    width = 0.4 * np.sqrt(on_topic.var() + 0.02 / count) * count**-0.3
    refused = expit((cuts[:, None] - on_topic) / width).mean(axis=1)
    # A sample misses the topic's outliers, and the smaller it is the more. They lie anywhere up to its mean.
    unseen = 22 / count * (cuts.clip(0) / max(on_topic.mean(), 0.3)) ** 2
    gains = _SHARES - caution * (loss * refused + unseen)
    return float(_SHARES[gains.argmax()]) if gains.max() > 0 else 0.0


def _titles(patents: Sequence[Patent]) -> list[Patent]:
    return [
        Patent(title=patent.title or " ".join(patent.abstract.split(maxsplit=_TITLE_WORDS)[:_TITLE_WORDS]))
        for patent in patents
    ]


def _view(known: Background, batch: FeatureBatch) -> Terms:
    """The background's view, with the patents' other terms at the end of its vocabulary."""
    plain = term_view(known.kind, known.vocabulary, known.weights)
    keys = np.unique(plain.source.keys(batch, plain.fields).values)
    new = keys[~np.isin(keys, known.vocabulary, assume_unique=True) & (keys & LEVEL_BITS != SUBGROUP)]
    weights = np.append(known.weights, np.full(len(new), known.weights.max()))
    return term_view(known.kind, np.append(known.vocabulary, new), weights)


def _rows(view: Terms, batch: FeatureBatch, wanted: Bools) -> Sparse:
    rows = csr_array(as_scipy(view.features(batch).matrix))
    rows.data *= np.repeat(wanted, np.diff(rows.indptr))
    rows.eliminate_zeros()
    return rows


def _fit(
    known: Background, view: Terms, rows: Sparse, titles: Sparse, folds: Ints, short: bool
) -> tuple[TopicScore, _Scored, _Scored]:
    """The score, and how it does on whole texts and on titles. Each fold is a column, and the last has all the rows."""
    trained = (folds[:, None] != np.arange(_FOLDS + 1)) & (np.diff(rows.indptr) > 0)[:, None]
    means = (trained / trained.sum(axis=0).clip(1)).astype(np.float32)
    width = len(known.vocabulary)
    weights = _ridge(rows, means, (known.titles if short else known.rows)[:_FITTED_ON])
    centroids = rows.T @ means
    weights *= (1 - _OF_VECTORS) / (centroids * weights).sum(axis=0).clip(1e-6)
    # Linear discriminant analysis of the vectors. A patent's vector is a sum over terms, so it too is a weight a term.
    centre, inverse = known.spread
    offsets = (rows[:, :width] @ known.vectors).T @ means - centre[:, None]
    directions = inverse @ offsets
    directions *= _OF_VECTORS / (directions * offsets).sum(axis=0).clip(1e-6)
    weights[:width] += known.vectors @ directions
    bias = -centre @ directions

    def scored(on_topic: Sparse, strangers: Sparse) -> _Scored:
        strangers = strangers[_FITTED_ON:]
        scores = (on_topic @ weights + bias)[np.arange(len(folds)), folds], strangers @ weights[:width, -1] + bias[-1]
        pairs = zip((on_topic, strangers), scores, strict=True)
        return _Scored(*(np.where(np.diff(one.indptr) > 0, score, np.float32(np.nan)) for one, score in pairs))

    score = TopicScore(view=view, head=Linear.of(weights[:, -1:], bias[-1:]))
    return score, scored(rows, known.rows), scored(titles, known.titles)


def _ridge(on_topic: Sparse, means: Floats, strangers: Sparse) -> Floats:
    """[term, column]: towards 1 for `on_topic` rows in each column of `means`, and 0 for as heavy a background."""
    terms, count = on_topic.shape[1], strangers.shape[0]
    rows = vstack(
        [on_topic, csr_array((strangers.data, strangers.indices, strangers.indptr), shape=(count, terms))], "csr"
    )
    used = np.flatnonzero(np.bincount(rows.indices, minlength=terms))
    rows, masses = rows[:, used], np.vstack([means, np.full((count, means.shape[1]), 1 / count, np.float32)])
    residual = (on_topic.T @ means)[used]
    solution, direction, square = np.zeros_like(residual), residual.copy(), _dots(residual, residual)
    for _ in range(_STEPS):  # Conjugate gradients.
        product = rows.T @ (masses * (rows @ direction)) + _PENALTY * direction
        step = square / _dots(direction, product)
        solution += step * direction
        residual -= step * product
        square, earlier = _dots(residual, residual), square
        direction *= square / earlier
        direction += residual
    weights = np.zeros((terms, means.shape[1]), np.float32)
    weights[used] = solution
    return weights


def _dots(one: Floats, other: Floats) -> Floats:
    """Of each pair of columns. Never 0, as they divide."""
    return np.asarray((one.T @ other).diagonal().clip(1e-20))

"""Which unlabelled patents are about the categories: those nearer to one than the background's patents are."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from patentcat.kernels.arrays import Bools, Floats
from patentcat.kernels.matrix import as_scipy
from patentcat.model.topic import LONG_TEXT
from patentcat.model.views.base import FeatureBatch
from patentcat.patent import Patent
from patentcat_training.data.dataset import Dataset
from patentcat_training.fitting.background import background, term_view
from patentcat_training.fitting.descriptions.meanings import Meaning, unit

_FALSE_DISCOVERIES = 0.15
"""The share of strangers that the matching patents may hold. With less, they miss the edges of the topic."""


def matching(data: Dataset, labelled: Sequence[Patent], pool: FeatureBatch, english: Bools) -> Bools:
    """For each patent of the pool. All match where there is no telling, and those not in English go with the most."""
    known, sizes = background("words"), data.class_sizes()
    meanings = dict(zip(data.classes, Meaning.of_classes(data.categories, data.described), strict=True))
    meanings.pop(data.categories.rest or "", None)
    view, centre = term_view(known.kind, known.vocabulary, known.weights), known.spread[0]
    rows, examples = (
        csr_array(as_scipy(view.features(one).matrix)) for one in (pool, FeatureBatch(labelled, pool.trees))
    )
    terms = np.diff(rows.indptr)
    read = english & (terms > 0)
    if not read.any() or any(meaning.is_blank and not sizes[name] for name, meaning in meanings.items()):
        return np.ones(len(pool), np.bool_)
    members = np.array([[name in (patent.labels or ()) for patent in labelled] for name in meanings], np.float32)
    centroids = members @ unit(examples @ known.vectors - centre)
    directions = np.vstack([centroids, *(meaning.vector(pool.trees) for meaning in meanings.values())]).T
    strangers = known.titles if np.median(terms[read]) < LONG_TEXT else known.rows
    usual, found = (unit(one @ known.vectors - centre) @ directions for one in (strangers, rows[read]))
    mean, spread = usual.mean(axis=0), usual.std(axis=0).clip(1e-6)
    usual, found = (((cosines - mean) / spread).max(axis=1) for cosines in (usual, found))
    near = _discoveries(1 - np.searchsorted(np.sort(usual), found) / (len(usual) + 1))
    matches = np.full(len(pool), near.mean() > 0.5)
    matches[read] = near
    return matches


def _discoveries(p_values: Floats) -> Bools:
    """Benjamini and Hochberg's procedure, with Storey's estimate of the number of strangers."""
    count, ordered = len(p_values), np.sort(p_values)
    strangers = min(count, 2 * int(np.count_nonzero(p_values > 0.5) + 1))
    passed = ordered[ordered * strangers <= _FALSE_DISCOVERIES * np.arange(1, count + 1)]
    return np.asarray(p_values <= passed.max(initial=0))

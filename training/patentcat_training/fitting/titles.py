"""A learner for classes that are CPC or IPC symbols: how like the titles under each a patent's text is."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from scipy.sparse import csr_array

from patentcat.kernels.arrays import Floats, Ints
from patentcat.kernels.matrix import as_scipy
from patentcat.model.ensemble import Learner
from patentcat.model.heads.linear import Linear
from patentcat.model.views.base import FeatureBatch, View
from patentcat.patent import Patent
from patentcat.taxonomy.scheme import Scheme
from patentcat_training.fitting.context import TrainingContext
from patentcat_training.fitting.learner import LeafSpec

_CHUNK = 20_000
_TERM_SCALE = 5
"""Cosines between terms stay under 0.2. This brings them to the span of other learners' scores."""


class TitlesSpec(LeafSpec):
    kind: Literal["titles"] = "titles"

    def fit(self, context: TrainingContext, subsets: Sequence[Ints]) -> Sequence[Learner] | None:
        """It reads no labels, so one learner serves every subset. None unless most classes are in the scheme."""
        classes = context.data.classes
        if 2 * sum(name in context.scheme for name in classes) < len(classes):
            return None
        views, scales = self.fit_views(context)
        if not views:
            return None
        entries = context.whole.cached("titles", lambda: _entries(context.scheme, classes))
        weights = np.vstack([_profiles(view, context, entries).T * by for view, by in zip(views, scales, strict=True)])
        head = Linear.of(weights, np.zeros(len(classes)))
        return [Learner.model_validate({"views": views, "scales": scales, "head": head})] * len(subsets)


def _entries(scheme: Scheme, classes: Sequence[str]) -> list[tuple[int, int, str]]:
    """For each symbol that is a class or lies under one: the class's column, the steps down to it, and its title."""
    columns, entries = {name: column for column, name in enumerate(classes)}, []
    starts = {name[:4] for name in classes}
    for symbol in scheme.titles:
        if symbol[:4] in starts or symbol[:3] in starts or symbol[:1] in starts:
            line = scheme.lineage(symbol)[::-1]
            entries += [(columns[up], at, scheme.title(symbol)) for at, up in enumerate(line) if up in columns]
    return entries


def _profiles(view: View, context: TrainingContext, entries: list[tuple[int, int, str]]) -> Floats:
    """[class, feature], in rows of length 1. A slow view reads only the titles next below each class."""
    entries = [entry for entry in entries if entry[1] <= 1 or not view.slow]
    classes, parts = len(context.data.classes), []
    for start in range(0, len(entries), _CHUNK):
        columns, steps, titles = zip(*entries[start : start + _CHUNK], strict=True)
        features = (
            FeatureBatch([Patent(title=title) for title in titles], context.trees, context.backend)
            .features(view)
            .matrix
        )
        shares = np.array([4, 2, 1], np.float32)[np.minimum(steps, 2)]
        members = csr_array((shares, (columns, np.arange(len(titles)))), shape=(classes, len(titles)))
        parts.append(csr_array(members @ as_scipy(features)))
    profiles: Floats = sum(parts[1:], parts[0]).toarray()
    if not view.slow:
        # Large classes repeat their words thousands of times, and some words stand in every class.
        profiles = profiles**0.4 * np.sqrt(np.log((classes + 1) / np.count_nonzero(profiles, axis=0).clip(1)))
    profiles /= np.linalg.norm(profiles, axis=1, keepdims=True).clip(1e-9)
    return profiles.astype(np.float32) * (1 if view.slow else _TERM_SCALE)

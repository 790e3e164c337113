"""One training set, with the views fitted on it. Every fit of a head or a fusion on its rows shares them."""

import hashlib
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from patentcat.kernels.arrays import Floats, Ints
from patentcat.kernels.matrix import take
from patentcat.model.views.base import FIELD_BITS, Backend, FeatureBatch, Features, View
from patentcat.model.views.distances import Distances
from patentcat.model.views.sentence_encoder import SentenceEncoder
from patentcat.patent import Patent
from patentcat.taxonomy.prototypes import Costs, EditDistances
from patentcat.taxonomy.scheme import NO_SCHEME, Scheme
from patentcat.taxonomy.trees import CodeTrees
from patentcat_training.data.dataset import Dataset
from patentcat_training.fitting.caches.distance_cache import Tables
from patentcat_training.fitting.caches.vector_cache import cached_vectors

ALL_FIELDS = sum(FIELD_BITS.values())


class ViewSpec(Protocol):
    def fit(self, context: "TrainingContext", key: str) -> View | None:
        """None where the patents have nothing for this view to read."""


class CachedBackend(Backend):
    """Keeps encoder vectors on disk, and takes tree distances from a search's tables where it has them."""

    def __init__(self, tables: Tables | None = None) -> None:
        self.tables = tables or {}

    def distances(self, batch: FeatureBatch, view: Distances) -> Floats:
        if table := self.tables.get((view.fields, view.costs)):
            return table.between(batch.codes(view.fields), (prototype.codes for prototype in view.prototypes))
        return super().distances(batch, view)

    def encode(self, encoder: SentenceEncoder, texts: Sequence[str], tokens: int) -> Floats:
        return cached_vectors(encoder, texts, tokens)


CACHED = CachedBackend()


@dataclass
class TrainingContext:
    data: Dataset
    trees: CodeTrees
    named_views: Mapping[str, ViewSpec]
    seed: int
    expected: Sequence[Patent] | None = None
    """Where set, the model will classify just these, and fusions for other patterns of fields are not fitted."""
    tick: Callable[[], object] = lambda: None
    """Called as each learner and fusion is done."""
    scheme: Scheme = NO_SCHEME
    """The whole of it, where `trees` has only the part that the model keeps."""
    backend: CachedBackend = CACHED
    key_suffix: str = ""
    """Added to its views' keys. Features are cached by key, and each fold of a search has other views."""
    with_slow_views: bool = True
    _cache: dict[Hashable, Any] = field(default_factory=dict)

    @cached_property
    def whole(self) -> FeatureBatch:
        return FeatureBatch(self.data.patents, self.trees, self.backend)

    @cached_property
    def rows(self) -> Ints:
        return np.arange(len(self.data))

    def targets(self, *, soft: bool = False) -> Floats:
        return self.whole.cached(("targets", soft), lambda: self.data.targets(soft=soft))

    def view(self, spec: ViewSpec) -> View | None:
        key = hashlib.sha256(repr(spec).encode()).hexdigest()[:12] + self.key_suffix
        view = self.whole.cached(("view", key), lambda: spec.fit(self, key))
        return view if view and (self.with_slow_views or not view.slow) else None

    def distances(self, codes: Sequence[tuple[str, ...]], fields: tuple[str, ...], costs: Costs) -> Floats:
        """Between some patents' codes in `fields`, each to each."""
        if table := self.backend.tables.get((fields, costs)):
            return table.between(codes, codes)
        paths = self.trees.paths(codes)
        return EditDistances(paths, costs)(paths)

    def batch(self, rows: Ints, pattern: int = ALL_FIELDS) -> FeatureBatch:
        """Some of the patents, as if they had only the fields in `pattern`."""
        patents, present = [self.data.patents[row] for row in rows.tolist()], self.whole.present[rows] & pattern
        return self.whole.derived(patents, present, lambda view: self.features(view, rows, pattern))

    def features(self, view: View, rows: Ints, pattern: int) -> Features:
        hidden = view.pattern & ~pattern & self._filled
        key = (view.key, rows.tobytes(), hidden)
        if key not in self._cache:
            if hidden:
                self._cache[key] = view.features(self._without(hidden, rows))
            else:
                matrix, known = self.whole.features(view)
                self._cache[key] = Features(take(matrix, rows), known[rows])
        features: Features = self._cache[key]
        return features

    @cached_property
    def _filled(self) -> int:
        return int(np.bitwise_or.reduce(self.whole.present))

    def _without(self, hidden: int, rows: Ints) -> FeatureBatch:
        def blanked() -> FeatureBatch:
            columns = list(zip(*(self.data.patents[row] for row in rows.tolist()), strict=True))
            for at, name in enumerate(Patent._fields):
                if FIELD_BITS.get(name, 0) & hidden:
                    columns[at] = (Patent._field_defaults[name],) * len(rows)
            return FeatureBatch(list(map(Patent, *columns)), self.trees, CACHED)

        return self.whole.cached(("without", hidden, rows.tobytes()), blanked)

"""TF-IDF over terms: those of a text, or the ancestors of a patent's codes."""

from functools import cached_property
from typing import Literal

import numpy as np

from patentcat.component import Component, Stored
from patentcat.kernels.arrays import Bools, Floats, Ints, Ragged
from patentcat.kernels.jit import kernel
from patentcat.kernels.lookup import Lookup
from patentcat.kernels.matrix import Rows
from patentcat.model.views.base import FeatureBatch, Features, View
from patentcat.model.views.words import terms
from patentcat.taxonomy.trees import LEVEL_BITS, SUBCLASS, ancestors

_NORMS = {"none": 0, "l1": 1, "l2": 2}
_SUBLINEAR = np.append(0, 1 + np.log(np.arange(1, 256))).astype(np.float32)


class TextTerms(Component):
    kind: Literal["text"] = "text"
    runs: tuple[int, int]
    characters: int
    limit: int

    def keys(self, batch: FeatureBatch, fields: tuple[str, ...]) -> Ragged:
        return terms(batch.words(fields, self.limit), self.runs, self.characters)


class CodeTerms(Component):
    kind: Literal["codes"] = "codes"

    def keys(self, batch: FeatureBatch, fields: tuple[str, ...]) -> Ragged:
        return Ragged(*ancestors(*batch.paths(fields)))


class Terms(View):
    kind: Literal["terms"] = "terms"
    source: TextTerms | CodeTerms
    vocabulary: Stored
    weights: Stored
    unknown_weight: float
    """Unknown terms count in the norm, so that a patent that is mostly unknown gives small features."""
    least_known: float
    """The share of whole words that must be known, or the text is taken to be foreign. -1: any term will do."""
    sublinear: bool
    norm: Literal["none", "l1", "l2"]

    @cached_property
    def _lookup(self) -> Lookup:
        return Lookup(self.vocabulary)

    def features(self, batch: FeatureBatch) -> Features:
        keys, key_starts = self.source.keys(batch, self.fields)
        values, columns, starts, known = _tfidf(
            keys,
            key_starts,
            self._lookup.places(keys),
            self.weights,
            self.unknown_weight,
            self.least_known,
            _SUBLINEAR[: len(_SUBLINEAR) * self.sublinear],
            _NORMS[self.norm],
        )
        return Features(Rows(values, columns, starts, len(self.vocabulary)), known)


@kernel
def is_evidence(key: int) -> bool:
    """Whole words and codes from the subclass down. A section or four letters in common prove nothing."""
    return key & LEVEL_BITS >= SUBCLASS


@kernel
def _tfidf(
    keys: Ints,
    key_starts: Ints,
    places: Ints,
    weights: Floats,
    unknown_weight: float,
    least_known: float,
    sublinear: Floats,
    norm: int,
) -> tuple[Floats, Ints, Ints, Bools]:
    """Here and in other hot loops, indices are unsigned and conditions are sums, so that nothing branches."""
    values, columns = np.empty(len(keys) + 1, np.float32), np.empty(len(keys) + 1, np.uint32)
    starts, known = np.zeros(len(key_starts), np.int64), np.zeros(len(key_starts) - 1, np.bool_)
    repeats = np.zeros(len(weights), np.uint32)
    for row in range(len(known)):
        first = last = end = np.uint64(starts[row])
        evidence = known_evidence = 0
        for at in range(np.uint64(key_starts[row]), np.uint64(key_starts[row + 1])):
            columns[last] = places[at]
            last += np.uint64(places[at] >= 0)
            evidence += is_evidence(keys[at])
            known_evidence += is_evidence(keys[at]) & (places[at] >= 0)
        for at in range(first, last):
            column = columns[end] = columns[at]
            end += np.uint64(repeats[column] == 0)
            repeats[column] += 1
        total = (key_starts[row + 1] - key_starts[row] - np.int64(last - first)) * unknown_weight**norm
        for at in range(first, end):
            column = columns[at]
            times, repeats[column] = repeats[column], 0
            frequency = sublinear[np.uint32(min(times, len(sublinear) - 1))] if len(sublinear) else np.float32(times)
            value = values[at] = frequency * weights[column]
            total += value * value if norm == 2 else value
        known[row] = known_evidence > least_known * evidence if least_known >= 0 else end > first
        scale = np.float32(1 / (np.sqrt(total) if norm == 2 else total) if norm else 1)
        for at in range(first, end):
            values[at] *= scale
        starts[row + 1] = end if known[row] else first
    return values[: starts[-1]], columns[: starts[-1]], starts, known

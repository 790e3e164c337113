"""TF-IDF over terms: those of a text, or the ancestors of a patent's codes."""

from functools import cached_property
from typing import Literal

import numpy as np

from patentcat.component import Component, Stored
from patentcat.kernels.arrays import Bools, Floats, Ints, Ragged
from patentcat.kernels.jit import kernel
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
    def _slots(self) -> Ints:
        """In the narrowest type that will do, since looking terms up waits mostly on the processor's cache."""
        return hash_table(self.vocabulary).astype(np.int16 if len(self.vocabulary) <= 1 << 15 else np.int32)

    def features(self, batch: FeatureBatch) -> Features:
        values, columns, starts, known = _tfidf(
            *self.source.keys(batch, self.fields),
            self.vocabulary,
            self._slots,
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
def find(key: int, vocabulary: Ints, slots: Ints) -> np.uint64:
    """The slot that holds the key's place in the vocabulary, or else the empty one (-1) where it would go."""
    last = np.uint64(len(slots) - 1)
    slot = (np.uint64(key) ^ np.uint64(key) >> np.uint64(32)) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(32) & last
    while slots[slot] >= 0 and vocabulary[np.uint32(slots[slot])] != key:
        slot = slot + np.uint64(1) & last
    return slot


@kernel
def hash_table(vocabulary: Ints) -> Ints:
    slots = np.full(8 << int(np.log2(len(vocabulary) + 1)), -1, np.int32)
    for column, key in enumerate(vocabulary):
        slots[find(key, vocabulary, slots)] = column
    return slots


@kernel
def _tfidf(
    keys: Ints,
    key_starts: Ints,
    vocabulary: Ints,
    slots: Ints,
    weights: Floats,
    unknown_weight: float,
    least_known: float,
    sublinear: Floats,
    norm: int,
) -> tuple[Floats, Ints, Ints, Bools]:
    values, columns = np.empty(len(keys) + 1, np.float32), np.empty(len(keys) + 1, np.uint32)
    starts, known = np.zeros(len(key_starts), np.int64), np.zeros(len(key_starts) - 1, np.bool_)
    repeats = np.zeros(len(vocabulary), np.uint16)
    for row in range(len(known)):
        row_values, row_columns = values[starts[row] :], columns[starts[row] :]
        count, unknown, evidence, known_evidence = np.uint64(0), 0, 0, 0
        for key in keys[key_starts[row] : key_starts[row + 1]]:
            found = slots[find(key, vocabulary, slots)]
            evidence += is_evidence(key)
            if found < 0:
                unknown += 1
                continue
            known_evidence += is_evidence(key)
            column = row_columns[count] = np.uint32(found)
            count += np.uint64(repeats[column] == 0)
            repeats[column] = min(repeats[column] + 1, 0xFFFF)
        total = unknown * unknown_weight**norm
        for at in range(np.int64(count)):
            column = row_columns[at]
            times, repeats[column] = repeats[column], 0
            frequency = sublinear[min(times, len(sublinear) - 1)] if len(sublinear) else np.float32(times)
            value = row_values[at] = frequency * weights[column]
            total += value * value if norm == 2 else value
        known[row] = known_evidence > least_known * evidence if least_known >= 0 else count > 0
        if norm and known[row]:
            row_values[:count] *= np.float32(1 / (np.sqrt(total) if norm == 2 else total))
        starts[row + 1] = starts[row] + np.int64(count) * known[row]
    return values[: starts[-1]], columns[: starts[-1]], starts, known

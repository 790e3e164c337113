"""A table of word vectors for patent language. A text's vector is a weighted sum of its words' rows.

A word that has no row is the sum of rows for its character 4-grams. A code is a few words from its title in the CPC,
and from the titles above it. A model that uses the table stores it, so another release's table changes no answer.
"""

from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path

import numpy as np

import patentcat
from patentcat.component import Component, Stored
from patentcat.kernels.arrays import Array, Floats, Ints, Ragged
from patentcat.kernels.jit import kernel
from patentcat.kernels.lookup import Lookup
from patentcat.kernels.matrix import Rows, square
from patentcat.model.views.base import FeatureBatch
from patentcat.model.views.words import Words, is_ascii, normalise, scan

FIRST_WORDS = 1000
NO_WORD = 0xFFFF
_PACKAGE = Path(patentcat.__file__).parent
SHIPPED = _PACKAGE / "starter" if (_PACKAGE / "starter").is_dir() else _PACKAGE.parents[1] / "models"
"""The folder of the starter model and the table: within the package in a wheel, and beside it in a checkout."""
_OPENING = 15.0
"""A text's first word counts double, and the word at this place half as much again."""
_LEAST_KNOWN = 0.5
_SHORTEST_EVIDENCE = 3
"""Words of two letters are in every language."""


class VectorTable(Component):
    words: Stored
    """The key of each word that has a row."""
    rows: Stored
    """[row, dimension], in bytes: the words' rows, then those into which 4-grams are hashed."""
    scales: Stored
    """Each row's unit. Common words have short rows."""
    codes: Stored
    """The sorted keys of the symbols, from subclasses down."""
    code_words: Stored
    """[symbol, place]: rows of words, padded with `NO_WORD`."""
    concepts: Stored
    """[word, place]: the nearest clusters of words."""
    concept_weights: Stored

    def of_texts(self, texts: Sequence[str], least_known: float = _LEAST_KNOWN) -> Floats:
        """A unit vector for each string, or zeros where it is not English."""
        return self.of_words(scan([normalise(text[: 20 * FIRST_WORDS]) for text in texts], FIRST_WORDS), least_known)

    def of_words(self, words: Words, least_known: float = _LEAST_KNOWN) -> Floats:
        """As `of_texts`, for words that are already split, such as a batch's."""
        return self.sums(self.word_weights(words, least_known))

    def of_codes(self, paths: Ragged) -> Floats:
        """A unit vector for each patent's code paths, or zeros where not even a subclass is known."""
        return self.sums(self.code_weights(paths))

    def sums(self, weights: Rows) -> Floats:
        return _unit_sums(*weights[:3], self.rows, self.scales)

    def word_weights(self, words: Words, least_known: float = _LEAST_KNOWN) -> Rows:
        """[text, row]. A text with a smaller share of known words is taken to be foreign, and is empty."""
        places = self._word_lookup.places(words.keys)
        found = _word_rows(
            words.points, words.spans, places, words.starts, len(self.words), len(self.rows), least_known
        )
        return Rows(*_weights(*found, len(self.rows), _OPENING), len(self.rows))

    def text_weights(self, batch: FeatureBatch, fields: tuple[str, ...]) -> Rows:
        """`word_weights`, worked out once for all of a model's views."""
        return batch.cached(("word weights", fields), lambda: self.word_weights(batch.words(fields, FIRST_WORDS)))

    def code_weights(self, paths: Ragged) -> Rows:
        """[patent, row]"""
        found = _code_rows(self._code_lookup.places(paths.values), paths.starts, self.code_words)
        return Rows(*_weights(*found, len(self.rows), 0.0), len(self.rows))

    @cached_property
    def _word_lookup(self) -> Lookup:
        return Lookup(self.words)

    @cached_property
    def _code_lookup(self) -> Lookup:
        return Lookup(self.codes)


@cache
def built_in_arrays() -> dict[str, Array]:
    """The table's fields, and the document frequencies that only training uses."""
    with np.load(SHIPPED / "word-vectors.npz", allow_pickle=False) as arrays:
        return dict(arrays)


@cache
def built_in_table() -> VectorTable:
    """The table that this release ships."""
    return VectorTable.model_validate({name: built_in_arrays()[name] for name in VectorTable.model_fields})


@kernel
def _word_rows(
    points: Ints, spans: Ints, places: Ints, firsts: Ints, words: int, height: int, least_known: float
) -> tuple[Ints, Ints]:
    rows, starts, count = np.empty(len(points) + len(places), np.uint32), np.zeros(len(firsts), np.int64), 0
    for text in range(len(firsts) - 1):
        known = unknown = 0
        for word in range(firsts[text], firsts[text + 1]):
            begin, stem = spans[word, 0], spans[word, 1]
            if places[word] >= 0:
                rows[count] = places[word]
                count, known = count + 1, known + (stem - begin >= _SHORTEST_EVIDENCE)
                continue
            latin = is_ascii(points, begin, stem)
            unknown += stem - begin >= _SHORTEST_EVIDENCE or not latin
            window = ord(" ")
            for at in range(begin, stem + 1 if latin else begin):  # A space marks each end.
                window = (window << 8 | (points[at] if at < stem else ord(" "))) & 0xFFFFFFFF
                rows[count] = words + (window * 0x2545F491 >> 24) % (height - words)
                count += at - begin >= 2
        if known < least_known * max(known + unknown, 1):
            count = starts[text]
        starts[text + 1] = count
    return rows[:count], starts


@kernel
def _code_rows(places: Ints, path_starts: Ints, code_words: Ints) -> tuple[Ints, Ints]:
    rows, starts, count = np.empty(len(places) * code_words.shape[1], np.uint32), np.zeros_like(path_starts), 0
    for patent in range(len(starts) - 1):
        for at in range(path_starts[patent], path_starts[patent + 1]):
            for word in range(code_words.shape[1] if places[at] >= 0 else 0):
                row = rows[np.uint64(count)] = code_words[places[at], word]
                count += row != NO_WORD
        starts[patent + 1] = count
    return rows[:count], starts


@kernel
def _weights(rows: Ints, row_starts: Ints, height: int, opening: float) -> tuple[Floats, Ints, Ints]:
    """Each distinct row, weighted by the root of its count and by how early it first stands."""
    values, columns = np.empty(len(rows) + 1, np.float32), np.empty(len(rows) + 1, np.uint32)
    starts, repeats, count = np.zeros_like(row_starts), np.zeros(height, np.uint16), 0
    for text in range(len(starts) - 1):
        for place, row in enumerate(rows[row_starts[text] : row_starts[text + 1]]):
            values[count], columns[count] = 1 + opening / (opening + place + 1e-9), row
            count += repeats[row] == 0
            repeats[row] = min(repeats[row] + 1, 0xFFFF)
        for at in range(starts[text], count):
            values[at] *= np.sqrt(np.float32(repeats[columns[at]]))
            repeats[columns[at]] = 0
        starts[text + 1] = count
    return values[:count], columns[:count], starts


@kernel
def _unit_sums(values: Floats, columns: Ints, starts: Ints, rows: Ints, scales: Floats) -> Floats:
    out = np.zeros((len(starts) - 1, rows.shape[1]), np.float32)
    for text, total in enumerate(out):
        for at in range(starts[text], starts[text + 1]):
            row, weight = rows[columns[at]], values[at] * scales[columns[at]]
            for dimension in range(len(total)):
                total[dimension] += weight * np.float32(row[dimension])
        to_unit_length(total)
    return out


@kernel
def to_unit_length(vector: Floats) -> bool:
    """In place. False for a vector of zeros, which stays as it is."""
    total = square(vector)
    scale = np.float32(1 / np.sqrt(total) if total > 0 else 1)
    for at in range(len(vector)):
        vector[at] *= scale
    return bool(total > 0)

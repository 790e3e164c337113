"""Which words and codes each patent has. It needs no model, so reports and `suggest` work alike for every recipe."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from scipy.sparse import csr_array, hstack

from patentcat.arrays import Ints, starts_of
from patentcat.patent import Patent
from patentcat.taxonomy.scheme import NO_SCHEME
from patentcat.views.base import with_abstract
from patentcat.views.words import Words, normalise, scan

_FIRST_WORDS = 300
_CHUNK = 2048
_CODES_WEIGHT = 0.7


class TermTable:
    """`words` and `codes` are [patent, term], with a 1 where the patent has the term."""

    def __init__(self, patents: Sequence[Patent]) -> None:
        self._patents = patents
        chunks = [(words.keys, np.diff(words.starts)) for words in words_of(patents)]
        keys, lengths = map(np.concatenate, zip(*chunks, strict=True))
        self._keys, columns = np.unique(keys, return_inverse=True)
        self.words = _ones(columns, lengths.tolist(), len(self._keys))

        numbers: dict[str, int] = {}
        lines = {
            code: [numbers.setdefault(symbol, len(numbers)) for symbol in NO_SCHEME.lineage(code)[2:]]
            for code in sorted({code for patent in patents for code in patent.cpc + patent.ipc})
        }
        own = [[number for code in patent.cpc + patent.ipc for number in lines[code]] for patent in patents]
        self.symbols = list(numbers)
        """The columns of `codes`: each code, its main group and its subclass."""
        self.codes = _ones(np.fromiter(chain.from_iterable(own), np.int64), list(map(len, own)), len(numbers))

    def word(self, column: int) -> str:
        """The shortest form in which the first few patents that have the word write it."""
        rows = self._by_word.indices[slice(*self._by_word.indptr[column : column + 2])]
        [words] = words_of([self._patents[row] for row in rows[:4]])
        forms = (words.points[begin:end] for begin, _, end in words.spans[words.keys == self._keys[column]])
        return min(forms, key=len).tobytes().decode("utf-32-le")

    def vectors(self) -> "csr_array[np.float32]":
        """TF-IDF of words beside that of codes, in rows of length 1, without terms that only one patent has."""
        parts = []
        for table, weight in (self.words, 1), (self.codes, _CODES_WEIGHT):
            counts = np.bincount(table.indices, minlength=table.shape[1])
            shared = table[:, counts > 1]
            shared.data *= np.log1p(len(self._patents) / counts[counts > 1])[shared.indices]
            parts.append(_rows_of_length(weight, shared))
        return _rows_of_length(1, hstack(parts, format="csr"))

    @cached_property
    def _by_word(self) -> "csr_array[np.float32]":
        return self.words.T.tocsr()


def words_of(patents: Sequence[Patent]) -> Iterator[Words]:
    """The words of titles and abstracts, as models read them, some thousand patents at a time."""
    for start in range(0, len(patents), _CHUNK):
        texts = (f"{patent.title}\n{with_abstract(patent).abstract}" for patent in patents[start : start + _CHUNK])
        yield scan([normalise(text[: 20 * _FIRST_WORDS]) for text in texts], _FIRST_WORDS)


def _ones(columns: Ints, lengths: list[int], width: int) -> "csr_array[Any]":
    table = csr_array((np.ones(len(columns), np.float32), columns, starts_of(lengths)), shape=(len(lengths), width))
    table.sum_duplicates()
    table.data[:] = 1
    return table


def _rows_of_length(length: float, table: "csr_array[Any]") -> "csr_array[Any]":
    table.data /= (np.sqrt(table.power(2).sum(axis=1)) / length).repeat(np.diff(table.indptr))
    return table

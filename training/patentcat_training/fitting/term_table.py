"""Which words and codes each patent has. It needs no model, so reports and `suggest` work alike for every recipe."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from scipy.sparse import csr_array, hstack

from patentcat.kernels.arrays import Ints, starts_of
from patentcat.kernels.matrix import as_scipy
from patentcat.model.views.base import FeatureBatch, with_abstract
from patentcat.model.views.terms import CodeTerms, TextTerms
from patentcat.model.views.words import Words, normalise, scan
from patentcat.patent import Patent
from patentcat.taxonomy.scheme import NO_SCHEME
from patentcat.taxonomy.trees import CodeTrees
from patentcat_training.fitting.views.terms import CodesSpec, TextSpec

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
        by_patent = [[number for code in patent.cpc + patent.ipc for number in lines[code]] for patent in patents]
        self.symbols = list(numbers)
        """The columns of `codes`: each code, its main group and its subclass."""
        self.codes = _ones(
            np.fromiter(chain.from_iterable(by_patent), np.int64), list(map(len, by_patent)), len(numbers)
        )

    def word(self, column: int) -> str:
        """The shortest form in which the first few patents that have the word write it."""
        rows = self._by_word.indices[slice(*self._by_word.indptr[column : column + 2])]
        [words] = words_of([self._patents[row] for row in rows[:4]])
        forms = (words.points[begin:end] for begin, _, end in words.spans[words.keys == self._keys[column]])
        return min(forms, key=len).tobytes().decode("utf-32-le")

    @cached_property
    def _by_word(self) -> "csr_array[np.float32]":
        return self.words.T.tocsr()


def tfidf(patents: Sequence[Patent]) -> "csr_array[np.float32]":
    """The vectors of the `text` view beside those of `codes`, fitted on these patents, in rows of length 1."""
    from sklearn.preprocessing import normalize

    batch = FeatureBatch([with_abstract(patent) for patent in patents], CodeTrees(NO_SCHEME))
    text, words = TextSpec(idf=1), TextTerms(runs=(1, 1), characters=0, limit=_FIRST_WORDS)
    views = (
        (text.fit_terms(batch, 0, "words", words, text.fields), 1),
        (CodesSpec(idf=1).fit_terms(batch, 0, "codes", CodeTerms(), ("cpc", "ipc")), _CODES_WEIGHT),
    )
    parts: list[Any] = [as_scipy(batch.features(view).matrix) * weight for view, weight in views if view]
    return csr_array(normalize(hstack(parts or [csr_array((len(batch), 1))], format="csr", dtype=np.float32)))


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

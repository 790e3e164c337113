"""The table's vocabulary, and how many patents of a corpus have each term."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from patentcat.kernels.arrays import Array, Ints, Ragged
from patentcat.model.views.vector_table import FIRST_WORDS, NO_WORD
from patentcat.model.views.words import Words, normalise, scan, terms

_CHUNK = 5000
_LEAST_PATENTS = 8
"""A rarer term's frequency is not kept."""


def words_of(texts: Sequence[str]) -> Iterator[Words]:
    for start in range(0, len(texts), _CHUNK):
        yield scan([normalise(text) for text in texts[start : start + _CHUNK]], FIRST_WORDS)


def vocabulary(texts: Sequence[str], common_words: Sequence[str]) -> tuple[Ints, list[str], Ints]:
    """The words of two texts or more, or of one if common: keys, usual forms and counts of texts, commonest first."""
    forms: dict[int, Counter[str]] = defaultdict(Counter)
    for words in words_of(texts):
        whole = words.points.tobytes().decode("utf-32-le")
        for key, (begin, _, end) in zip(words.keys.tolist(), words.spans.tolist(), strict=True):
            forms[key][whole[begin:end]] += 1
    keys, counts = _frequencies([Ragged(words.keys, words.starts) for words in words_of(texts)])
    names = [forms[key].most_common(1)[0][0] for key in keys.tolist()]
    wanted = ((counts > 1) | np.isin(keys, scan(common_words, 1).keys)) & np.array([name.isascii() for name in names])
    kept = np.argsort(-counts * wanted, kind="stable")[: min(wanted.sum(), NO_WORD)]
    return keys[kept], [names[at] for at in kept], counts[kept]


def term_frequencies(texts: Sequence[str]) -> dict[str, Array]:
    """The sorted keys of words, pairs and 4-grams, and the share of the texts that have each."""
    keys, counts = _frequencies([terms(words, (1, 2), 4) for words in words_of(texts)])
    kept = counts >= _LEAST_PATENTS
    return {"terms": keys[kept], "term_shares": (counts[kept] / len(texts)).astype(np.float16)}


def _frequencies(chunks: Sequence[Ragged]) -> tuple[Ints, Ints]:
    distinct = [np.unique(keys[begin:end]) for keys, starts in chunks for begin, end in pairwise(starts)]
    return np.unique(np.concatenate(distinct), return_counts=True)

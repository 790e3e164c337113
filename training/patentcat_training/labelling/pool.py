"""The patents that may be suggested, and how a varied few are chosen from them."""

import heapq
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from patentcat.errors import InputError
from patentcat.kernels.arrays import Floats
from patentcat.model.views.base import with_abstract
from patentcat.patent import Patent
from patentcat_training.fitting.term_table import tfidf

MOST_SUGGESTED = 2000
_CANDIDATES_EACH, _MOST_CANDIDATES = 25, 3000


class Suggestion(NamedTuple):
    patent: Patent
    guess: str
    why: str
    row: int = -1
    """Its position among the patents that were given."""


class Pool:
    """The unlabelled patents. Labelled ones among those given rule out their families and their copies."""

    def __init__(self, patents: Sequence[Patent], has_seen: Callable[[Patent], bool] = lambda patent: False) -> None:
        self.rows = [row for row, patent in enumerate(patents) if patent.labels is None and not patent.is_empty]
        self.patents = [patents[row] for row in self.rows]
        self._taken = {mark for patent in patents if patent.labels is not None for mark in _marks(patent)}
        self._has_seen = has_seen

    def candidates(self, rows: Iterable[int], wanted: int) -> list[int]:
        """Enough of `rows` to choose `wanted` from."""
        return self.one_a_family(rows, max(min(_CANDIDATES_EACH * wanted, _MOST_CANDIDATES), 2 * wanted))

    def one_a_family(self, rows: Iterable[int], count: int) -> list[int]:
        """The first `count` of `rows`, which are positions in `patents`. Their kin are not offered again."""
        found: list[int] = []
        for row in rows:
            if len(found) == count:
                break
            marks = _marks(self.patents[row])
            if self._taken.isdisjoint(marks) and not self._has_seen(with_abstract(self.patents[row])):
                found.append(row)
            self._taken.update(marks)
        return found

    def varied(self, rows: Sequence[int], weights: Floats, count: int) -> list[int]:
        """Those of `rows` that best stand for the rest, so neither oddities nor two of a kind.

        This is greedy facility location: each pick adds most to the weighted likeness of every row to its nearest pick.
        """
        if not rows:
            return []
        vectors = tfidf([self.patents[row] for row in rows])
        similarity, covered = (vectors @ vectors.T).toarray(), np.zeros(len(rows), np.float32)
        np.fill_diagonal(similarity, 1)
        queue, picked = [(-np.inf, at) for at in range(len(rows))], list[int]()
        while queue and len(picked) < count:
            _, at = heapq.heappop(queue)
            gain = float(weights[at] * ((similarity[at] - covered).clip(0) @ weights))
            # Gains only shrink, so one that beats the others' old gains is the best.
            if queue and -gain > queue[0][0]:
                heapq.heappush(queue, (-gain, at))
            else:
                picked.append(rows[at])
                covered = np.maximum(covered, similarity[at])
        return picked


def check_count(count: int) -> None:
    if not 1 <= count <= MOST_SUGGESTED:
        raise InputError(f"Ask for 1 to {MOST_SUGGESTED:,} patents, not {count:,}. Small rounds teach a model most.")


def _marks(patent: Patent) -> list[int]:
    return with_abstract(patent).fingerprints()

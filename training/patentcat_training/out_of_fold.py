"""Members' scores on patents that they were not fitted on: all that a fusion may learn from."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from patentcat.arrays import Floats, Ints
from patentcat.fusions.base import Opinions
from patentcat.learners import Member, consult, recognised
from patentcat.patent import CODE_FIELDS, TEXT_FIELDS
from patentcat.views.base import FIELD_BITS, Batch, pattern_of, with_abstract
from patentcat_training.folds import Fold, split
from patentcat_training.workbench import ALL_FIELDS, Workbench

_RARE_FIELD = 0.03
"""A field that fewer patents have gets no fusion of its own."""
_BORROWED = 50
"""The weight, in patents, of those that lack some of a pattern's fields. It matters where few have them all."""


class Case(NamedTuple):
    """The held-out patents as if they had only one pattern's fields."""

    pattern: int
    opinions: Opinions
    weights: Floats


class OutOfFold:
    """The scores are worked out once and kept, so that any fusion can be fitted without fitting a learner again."""

    def __init__(
        self, bench: Workbench, held: Sequence[Ints], members: Sequence[Sequence[Member]], trust: Floats
    ) -> None:
        """`members[m][f]` is member m as fitted without the rows `held[f]`, and `trust[m]` is its weight."""
        self._bench, self._held, self._members, self.trust = bench, held, members, trust
        self._kept: dict[tuple[int, int], Opinions] = {}
        self.rows = np.concatenate(held)
        self.targets, self.categories = bench.targets()[self.rows], bench.data.categories
        self.reads = [pattern_of(name for view in member[0].views for name in view.fields) for member in members]
        self.patterns, self.cases = self._choose_cases()
        """The patterns that get a fusion of their own, and for every pattern, the one of those that serves it."""

    def opinions(self, pattern: int = ALL_FIELDS) -> Opinions:
        batches = [self._bench.batch(rows, pattern) for rows in self._held]
        for member, reads in enumerate(self.reads):
            if (member, pattern & reads) not in self._kept:
                folds = [consult([one], batch) for one, batch in zip(self._members[member], batches, strict=True)]
                scores, known, patterns = zip(*folds, strict=True)
                self._kept[member, pattern & reads] = Opinions(np.hstack(scores), np.hstack(known), np.hstack(patterns))
        scores, known, patterns = zip(
            *(self._kept[m, pattern & reads] for m, reads in enumerate(self.reads)), strict=True
        )
        return Opinions(np.vstack(scores), np.vstack(known), np.bitwise_or.reduce(patterns))

    def split(self, count: int, seed: int) -> list[Fold]:
        """Folds of the held-out patents, as positions among them."""
        return split(self._bench.data.take(self.rows), np.arange(len(self.rows)), count, seed, enough=np.inf)

    def __iter__(self) -> Iterator[Case]:
        for pattern in self.patterns:
            opinions = self.opinions(pattern)
            whole, partial = (
                opinions.patterns == pattern,
                (opinions.patterns != pattern) & (opinions.patterns > 0),
            )
            yield Case(pattern, opinions, whole + partial * min(1, _BORROWED / max(partial.sum(), 1)))

    def _choose_cases(self) -> tuple[list[int], Ints]:
        bench, views = self._bench, [view for member in self._members for view in member[0].views]
        seen = recognised(bench.whole, views)
        common = sum(bit for bit in FIELD_BITS.values() if np.mean(seen[seen > 0] & bit > 0) >= _RARE_FIELD)
        serving = np.array([_nearest_pattern(pattern, common) for pattern in range(ALL_FIELDS + 1)])
        needed = serving
        if bench.expected is not None:
            expected = Batch([with_abstract(patent) for patent in bench.expected], bench.trees, bench.backend)
            needed = serving[recognised(expected, views)]
        patterns = np.unique(needed)
        return patterns.tolist(), np.searchsorted(patterns, serving).clip(max=len(patterns) - 1)


def _nearest_pattern(pattern: int, common: int) -> int:
    """Within `common`. If training had CPC only, IPC codes count as CPC codes; one text counts as another."""
    nearest = pattern & common
    for kind in (pattern_of(TEXT_FIELDS), pattern_of(CODE_FIELDS)):
        if pattern & kind and not nearest & kind:
            nearest |= (kin := common & kind) & -kin
    return nearest or common

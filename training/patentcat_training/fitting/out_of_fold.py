"""Members' scores on patents that they were not fitted on: all that a fusion may learn from."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from patentcat.kernels.arrays import Floats, Ints
from patentcat.model.ensemble import Member, recognised, score_members
from patentcat.model.fusions.base import MemberScores
from patentcat.model.views.base import FIELD_BITS, FeatureBatch, pattern_of, with_abstract
from patentcat.patent import CODE_FIELDS, TEXT_FIELDS
from patentcat_training.data.folds import Fold, split
from patentcat_training.fitting.context import ALL_FIELDS, TrainingContext

_RARE_FIELD = 0.03
"""A field that fewer patents have gets no separate fusion."""
_BORROWED = 50
"""The weight, in patents, of those that lack some of a pattern's fields. It matters where few have them all."""


class Case(NamedTuple):
    """The held-out patents as if they had only one pattern's fields."""

    pattern: int
    member_scores: MemberScores
    weights: Floats


class OutOfFold:
    """The scores are worked out once and kept, so that any fusion can be fitted without fitting a learner again."""

    def __init__(
        self, context: TrainingContext, held: Sequence[Ints], members: Sequence[Sequence[Member]], trust: Floats
    ) -> None:
        """`members[m][f]` is member m as fitted without the rows `held[f]`, and `trust[m]` is its weight."""
        self._context, self._held, self._members, self.trust = context, held, members, trust
        self._cache: dict[tuple[int, int], MemberScores] = {}
        self.rows = np.concatenate(held)
        self.targets, self.categories = context.targets()[self.rows], context.data.categories
        self.reads = [pattern_of(name for view in member[0].views for name in view.fields) for member in members]
        self.patterns, self.cases = self._choose_cases()
        """The patterns that get a separate fusion, and for every pattern, the one of those that serves it."""

    def with_member(self, member: Member, trust: float) -> "OutOfFold":
        """With a further member that has seen no label. Its `trust` is relative to all the others' together."""
        members = [*self._members, [member] * len(self._held)]
        return OutOfFold(self._context, self._held, members, np.append(self.trust, trust * self.trust.sum()))

    def member_scores(self, pattern: int = ALL_FIELDS) -> MemberScores:
        batches = [self._context.batch(rows, pattern) for rows in self._held]
        for member, reads in enumerate(self.reads):
            if (member, pattern & reads) not in self._cache:
                folds = [score_members([one], batch) for one, batch in zip(self._members[member], batches, strict=True)]
                scores, known, patterns = zip(*folds, strict=True)
                self._cache[member, pattern & reads] = MemberScores(
                    np.hstack(scores), np.hstack(known), np.hstack(patterns)
                )
        scores, known, patterns = zip(
            *(self._cache[m, pattern & reads] for m, reads in enumerate(self.reads)), strict=True
        )
        return MemberScores(np.vstack(scores), np.vstack(known), np.bitwise_or.reduce(patterns))

    def split(self, count: int, seed: int) -> list[Fold]:
        """Folds of the held-out patents, as positions among them."""
        return split(self._context.data.take(self.rows), np.arange(len(self.rows)), count, seed, enough=np.inf)

    def __iter__(self) -> Iterator[Case]:
        for pattern in self.patterns:
            member_scores = self.member_scores(pattern)
            whole, partial = (
                member_scores.patterns == pattern,
                (member_scores.patterns != pattern) & (member_scores.patterns > 0),
            )
            yield Case(pattern, member_scores, whole + partial * min(1, _BORROWED / max(partial.sum(), 1)))

    def _choose_cases(self) -> tuple[list[int], Ints]:
        context, views = self._context, [view for member in self._members for view in member[0].views]
        seen = recognised(context.whole, views)
        common = sum(bit for bit in FIELD_BITS.values() if np.mean(seen[seen > 0] & bit > 0) >= _RARE_FIELD)
        serving = np.array([_nearest_pattern(pattern, common) for pattern in range(ALL_FIELDS + 1)])
        needed = serving
        if context.expected is not None:
            expected = FeatureBatch(
                [with_abstract(patent) for patent in context.expected], context.trees, context.backend
            )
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

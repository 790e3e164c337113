"""Predictions beside their labels, and the statistics that a report draws from them."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from patentcat.kernels.arrays import Bools, Ints
from patentcat.model.predictions import Predictions
from patentcat_training.evaluation.judged import Judged
from patentcat_training.evaluation.scores import micro_f1

_BINS = 10
_LEAST_IN_BIN = 10


class Suspect(NamedTuple):
    """A label that the model disputes: the patent's row, the class in doubt, and how likely the label is wrong."""

    row: int
    column: int
    doubt: float


class Outcomes(Judged):
    def __init__(self, folds: Sequence[Predictions], classes: Sequence[str]) -> None:
        super().__init__(folds, classes)
        self.folds, self.multi_label = folds, self.categories.multi_label
        self.patents = [patent for fold in folds for patent in fold.patents]
        self.hits = self.truth & self.chosen
        self.confidence = np.concatenate([fold.confidence for fold in folds]).astype(np.float64).round(4)
        """As a table of results has it."""

    def names(self, row: Bools) -> list[str]:
        return [self.classes[at] for at in np.flatnonzero(row)]

    def confusion(self) -> Ints:
        """[label, prediction], with a last row and column for none.

        With several labels, each one that was missed is paired with each that was wrongly given.
        """
        missed, extra = self.truth & ~self.chosen, self.chosen & ~self.truth
        sides = [csr_array(np.column_stack([side, ~side.any(axis=1)]), dtype=np.int64) for side in (missed, extra)]
        counts: Ints = csr_array(sides[0].T @ sides[1]).toarray()
        np.fill_diagonal(counts, [*self.hits.sum(axis=0), (~(self.truth | self.chosen).any(axis=1)).sum()])
        return counts

    def calibration(self) -> list[tuple[float, float]]:
        """Mean confidence and share right, in bins."""
        said, right = (column[~np.isnan(self.confidence)] for column in (self.confidence, self.right))
        bins = (said * _BINS).astype(int).clip(max=_BINS - 1)
        points, gathered = [], np.zeros(3)
        # A thin bin is joined to the next, since a few patents would put its point anywhere.
        for sums in np.column_stack([np.bincount(bins, w, _BINS) for w in (None, said, right)]):
            gathered += sums
            if gathered[0] >= _LEAST_IN_BIN:
                points.append(gathered)
                gathered = np.zeros(3)
        if gathered[0]:
            points.append(gathered + (points.pop() if points else 0))
        return [(confidence / count, correct / count) for count, confidence, correct in points]

    def suspects(self, most: int) -> list[Suspect]:
        """The labels that the model disputes, the likeliest to be wrong first."""
        disputed = self.truth != self.chosen
        if self.multi_label:
            # A model that never finds a class is sure that no patent has it. Its word on a class counts for as
            # much as its recall there, or for a label that it would add, its precision.
            hits = self.hits.sum(axis=0) + 1
            trust = np.where(self.truth, hits / (self.truth.sum(axis=0) + 2), hits / (self.chosen.sum(axis=0) + 2))
            doubts = np.abs(self.truth - self.probabilities) * trust * disputed
        else:
            doubts = self.probabilities * self.chosen * disputed
        doubt = doubts.max(axis=1)
        learnable = ~self.truth[:, len(self.folds[0].model.classes) :].any(axis=1)
        rows = np.flatnonzero(self.answered & learnable & (doubt > 0.5))
        found, listed = list[Suspect](), Counter[int]()
        for row in rows[np.argsort(-doubt[rows], kind="stable")].tolist():
            listed[column := int(doubts[row].argmax())] += 1
            # The most trusted class would otherwise fill the list.
            if not self.multi_label or listed[column] <= max(most // 4, most // len(self.classes), 1):
                found.append(Suspect(row, column, float(doubt[row])))
        return found[:most]

    def ensemble_score(self, learner: str) -> float:
        """The ensemble's micro-F1 on just the patents that this learner answered."""
        answered = []
        for fold in self.folds:
            known = dict(zip(fold.model.ensemble.members, fold.known, strict=True))
            answered.append(known.get(learner, np.zeros(len(fold.patents), np.bool_)))
        rows = np.concatenate(answered)
        return micro_f1(self.truth[rows], self.chosen[rows])

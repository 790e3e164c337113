"""Predictions beside their labels, and the statistics that a report draws from them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from patentcat.categories import Categories
from patentcat.kernels.arrays import Floats, Ints
from patentcat.model.predictions import Predictions

_Z = 1.96
_BINS = 10
_LEAST_IN_BIN = 10


def wilson(hits: Ints | int, tries: Ints | int) -> tuple[Floats, Floats]:
    """Wilson's 95% interval for a share, which stays true for small counts and near 0 or 1."""
    middle = hits + _Z**2 / 2
    spread = _Z * np.sqrt(hits * (tries - hits) / np.maximum(tries, 1) + _Z**2 / 4)
    return ((middle - spread) / (tries + _Z**2)).clip(0), ((middle + spread) / (tries + _Z**2)).clip(0, 1)


class Acceptance(NamedTuple):
    """For each probability that occurs, from the highest down, what accepting all from there up would give."""

    thresholds: Floats
    patents: Ints
    precision: Floats
    lower_bound: Floats


class Outcomes:
    """`truth`, `chosen` and `probabilities` are [patent, class]. Labels that the model lacks come last."""

    def __init__(self, folds: Sequence[Predictions], classes: Sequence[str]) -> None:
        self.folds, self.classes, self.multi_label = folds, list(classes), folds[0].model.multi_label
        self.patents = [patent for fold in folds for patent in fold.patents]
        categories = Categories(names=tuple(classes), multi_label=self.multi_label)
        self.truth = categories.indicators([categories.to_predict(patent.labels) for patent in self.patents])
        unknown = ((0, 0), (0, len(classes) - len(folds[0].model.classes)))
        self.chosen = np.pad(np.vstack([fold.chosen for fold in folds]), unknown)
        self.probabilities = np.pad(np.vstack([fold.probabilities for fold in folds]), unknown)
        self.answered = ~np.isnan(self.probabilities[:, 0])
        self.hits = self.truth & self.chosen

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
        """Mean probability and share right, in bins: of the likeliest class, or with several labels of every class."""
        said, right = self.probabilities[self.answered], self.truth[self.answered]
        if not self.multi_label:
            said, right = said.max(axis=1), right[np.arange(len(said)), said.argmax(axis=1)]
        bins = (said.ravel() * _BINS).astype(int).clip(max=_BINS - 1)
        points, gathered = [], np.zeros(3)
        # A thin bin is joined to the next, since a few patents would put its point anywhere.
        for sums in np.column_stack([np.bincount(bins, w, _BINS) for w in (None, said.ravel(), right.ravel())]):
            gathered += sums
            if gathered[0] >= _LEAST_IN_BIN:
                points.append(gathered)
                gathered = np.zeros(3)
        if gathered[0]:
            points.append(gathered + (points.pop() if points else 0))
        return [(confidence / count, correct / count) for count, confidence, correct in points]

    def acceptance(self) -> Acceptance:
        """A patent with several labels is as sure as the least sure of them."""
        rows = np.flatnonzero(self.chosen.any(axis=1))
        # Rounded down as the report prints them, so that a printed threshold gives the printed count.
        sure = np.floor(np.where(self.chosen, self.probabilities, 1).min(axis=1)[rows] * 1000) / 1000
        levels, places = np.unique(-sure, return_inverse=True)
        patents, hits, given = (
            np.bincount(places, weights).cumsum().astype(np.int64)
            for weights in (None, self.hits[rows].sum(axis=1), self.chosen[rows].sum(axis=1))
        )
        return Acceptance(-levels, patents, hits / given, wilson(hits, given)[0])

    def suspects(self, most: int) -> list[tuple[int, float]]:
        """The patents whose labels the model disputes, with how sure it is that they are wrong, surest first."""
        disputed = self.truth != self.chosen
        if self.multi_label:
            doubt = (np.abs(self.truth - self.probabilities) * disputed).max(axis=1)
        else:
            doubt = (self.probabilities * self.chosen).sum(axis=1)
        learnable = ~self.truth[:, len(self.folds[0].model.classes) :].any(axis=1)
        rows = np.flatnonzero(disputed.any(axis=1) & self.answered & learnable & (doubt > 0.5))
        return [(int(row), float(doubt[row])) for row in rows[np.argsort(-doubt[rows], kind="stable")[:most]]]

    def ensemble_score(self, learner: str) -> float:
        """The ensemble's micro-F1 on just the patents that this learner answered."""
        rows = np.concatenate(
            [
                dict(zip(fold.model.ensemble.members, fold.known, strict=True)).get(
                    learner, [False] * len(fold.patents)
                )
                for fold in self.folds
            ]
        )
        return float(2 * self.hits[rows].sum() / max(self.truth[rows].sum() + self.chosen[rows].sum(), 1))

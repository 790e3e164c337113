"""Fitting a meta-classifier to the members' out-of-fold probabilities."""

from typing import Literal

import numpy as np

from patentcat.kernels.arrays import Bools, Floats
from patentcat.model.fusions.base import Calibration
from patentcat.model.fusions.stack import Stack, stacked
from patentcat.model.fusions.tempered import calibrated
from patentcat_training.fitting.fusions.temperature import fit_temperature
from patentcat_training.fitting.heads import AnyHeadSpec
from patentcat_training.fitting.heads.logistic import LogisticSpec
from patentcat_training.fitting.out_of_fold import OutOfFold
from patentcat_training.fitting.search_space import Search
from patentcat_training.fitting.spec import Spec

_FOLDS = 4


class StackSpec(Spec):
    kind: Literal["stack"] = "stack"
    head: AnyHeadSpec = LogisticSpec(c=3)
    search: Search | None = None

    def fit(self, held: OutOfFold, trust: Floats, calibration: Calibration, seed: int) -> Stack:
        features, answered = stack_features(held, calibration)
        # A head is surer of its training rows than it should be, so the temperature is fitted out of fold.
        folds = held.split(_FOLDS, seed)
        subsets = [np.flatnonzero(answered), *(fold.train[answered[fold.train]] for fold in folds)]
        head, *others = self.head.fit(features, held.targets, subsets, held.categories, seed)

        def evidence(beliefs: Floats, known: Bools) -> Floats:
            rows, found = stacked(beliefs, known), np.empty(held.targets.shape)
            for other, fold in zip(others, folds, strict=True):
                found[fold.held] = other.scores(rows[fold.held])
            return found

        temperature = fit_temperature(held, calibration, evidence)
        return Stack.model_validate(
            {"head": head, "multi_label": held.categories.multi_label, "temperature": temperature}
        )


def stack_features(held: OutOfFold, calibration: Calibration) -> tuple[Floats, Bools]:
    """What a meta-classifier sees of the held-out patents, and which of them some member answered."""
    member_scores = held.member_scores()
    return stacked(*calibrated(member_scores, calibration, held.categories.multi_label)), member_scores.patterns > 0

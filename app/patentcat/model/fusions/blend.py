"""Fusion by a weighted sum of the members' scores."""

from typing import Literal

import numpy as np

from patentcat.component import Component, Stored
from patentcat.kernels.arrays import Bools, Floats, Ints
from patentcat.kernels.jit import kernel
from patentcat.model.fusions.base import Calibration, MemberScores


class Blend(Component):
    """A weighted sum of scores. Each pattern of fields has separate weights, so it is calibrated by itself."""

    kind: Literal["blend"] = "blend"
    cases: Stored
    weights: Stored
    """[member, case]"""
    biases: Stored
    """[case, class]"""
    neutral: Stored
    """[member, class]: the mean scores, which stand in for a member that abstains."""

    def logits(self, member_scores: MemberScores, calibration: Calibration) -> Floats:
        return _blended(*member_scores, self.cases, self.weights, self.biases, self.neutral)


@kernel
def _blended(
    scores: Floats, known: Bools, patterns: Ints, cases: Ints, weights: Floats, biases: Floats, neutral: Floats
) -> Floats:
    out = np.empty(scores.shape[1:])
    for patent, column in np.ndindex(out.shape):
        case = cases[patterns[patent]]
        total = biases[case, column]
        for member in range(len(scores)):
            score = scores[member, patent, column] if known[member, patent] else neutral[member, column]
            total += score * weights[member, case]
        out[patent, column] = total
    return out

"""What every fusion starts from: the members' scores, and their calibration."""

from typing import NamedTuple

import numpy as np

from patentcat.component import Component, Stored
from patentcat.kernels.arrays import Bools, Floats, Ints
from patentcat.kernels.jit import kernel


class MemberScores(NamedTuple):
    """What an ensemble's members make of a batch."""

    scores: Floats
    """[member, patent, class]"""
    known: Bools
    """[member, patent]: False where the member abstains."""
    patterns: Ints
    """[patent]: the fields in which some member recognised something."""


def probabilities(logits: Floats, multi_label: bool) -> Floats:
    """Along the last axis."""
    table = np.ascontiguousarray(logits, np.float64).reshape(-1, logits.shape[-1])
    return _probabilities(table, multi_label).reshape(logits.shape)


@kernel
def _probabilities(logits: Floats, multi_label: bool) -> Floats:
    out, classes = np.empty(logits.shape), logits.shape[1]
    for row in range(len(out)):
        most, total = -np.inf, 0.0
        for column in range(classes):
            most = max(most, logits[row, column])
        for column in range(classes):
            logit = logits[row, column]
            out[row, column] = 1 / (1 + np.exp(-logit)) if multi_label else np.exp(logit - most)
            total += out[row, column]
        for column in range(0 if multi_label else classes):
            out[row, column] /= total
    return out


class Calibration(Component):
    """Each member's scores as logits, by a scale and a bias that were fitted for the fields at hand."""

    cases: Stored
    """For each pattern of fields, its row in `scales` and `biases`."""
    scales: Stored
    """[member, case]"""
    biases: Stored
    """[member, case, class]"""

    def logits(self, member_scores: MemberScores) -> Floats:
        return _calibrated(member_scores.scores, member_scores.patterns, self.cases, self.scales, self.biases)


@kernel
def _calibrated(scores: Floats, patterns: Ints, cases: Ints, scales: Floats, biases: Floats) -> Floats:
    out = np.empty(scores.shape)
    for member, patent, column in np.ndindex(scores.shape):
        case = cases[patterns[patent]]
        out[member, patent, column] = (
            scores[member, patent, column] * scales[member, case] + biases[member, case, column]
        )
    return out

"""What every fusion starts from: the members' scores, and their calibration."""

from typing import NamedTuple

import numpy as np

from patentcat.arrays import Bools, Floats, Ints
from patentcat.part import Part, Stored


class Opinions(NamedTuple):
    """What an ensemble's members make of a batch."""

    scores: Floats
    """[member, patent, class]"""
    known: Bools
    """[member, patent]: False where the member abstains."""
    patterns: Ints
    """[patent]: the fields in which some member recognised something."""


def probabilities(logits: Floats, multi_label: bool) -> Floats:
    logits = logits.astype(np.float64)
    if multi_label:
        return np.reciprocal(1 + np.exp(-logits.clip(-500, 500)))  # type: ignore[no-any-return]
    odds: Floats = np.exp(logits - logits.max(axis=-1, keepdims=True))
    odds /= odds.sum(axis=-1, keepdims=True)
    return odds


class Calibration(Part):
    """Each member's scores as logits, by a scale and a bias that were fitted for the fields at hand."""

    cases: Stored
    """For each pattern of fields, its row in `scales` and `biases`."""
    scales: Stored
    """[member, case]"""
    biases: Stored
    """[member, case, class]"""

    def logits(self, opinions: Opinions) -> Floats:
        cases = self.cases[opinions.patterns]
        logits: Floats = opinions.scores * self.scales[:, cases, None] + self.biases[:, cases]
        return logits

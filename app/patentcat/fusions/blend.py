"""Fusion by a weighted sum of the members' scores."""

from typing import Literal

import numpy as np

from patentcat.arrays import Floats
from patentcat.fusions.base import Calibration, Opinions
from patentcat.part import Part, Stored


class Blend(Part):
    """A weighted sum of scores. Each pattern of fields has its own weights, so it is calibrated by itself."""

    kind: Literal["blend"] = "blend"
    cases: Stored
    weights: Stored
    """[member, case]"""
    biases: Stored
    """[case, class]"""
    neutral: Stored
    """[member, class]: the mean scores, which stand in for a member that abstains."""

    def logits(self, opinions: Opinions, calibration: Calibration) -> Floats:
        cases = self.cases[opinions.patterns]
        scores = np.where(opinions.known[:, :, None], opinions.scores, self.neutral[:, None])
        logits: Floats = (scores * self.weights[:, cases, None]).sum(axis=0) + self.biases[cases]
        return logits

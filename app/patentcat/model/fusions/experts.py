"""A mixture of experts: for each patent, a gate decides how far to trust each member."""

from typing import Literal

import numpy as np

from patentcat.component import Stored
from patentcat.kernels.arrays import Bools, Floats
from patentcat.model.fusions.base import probabilities
from patentcat.model.fusions.tempered import Tempered, weighted_mean


class Experts(Tempered):
    kind: Literal["experts"] = "experts"
    gate: Stored
    """[cue, member]"""

    def evidence(self, beliefs: Floats, known: Bools) -> Floats:
        mixed = weighted_mean(beliefs, gated(cues(beliefs, known), self.gate, known).T)
        evidence: Floats = np.log(mixed / (1 - mixed) if self.multi_label else mixed)
        return evidence


def cues(beliefs: Floats, known: Bools) -> Floats:
    """[patent, cue]: what the patent seems to be about, which members answer, and how sure each of them is."""
    sureness = (beliefs.max(axis=2) - 0.5) * known
    return np.hstack([weighted_mean(beliefs, known), known.T, sureness.T])


def gated(cues: Floats, gate: Floats, known: Bools) -> Floats:
    """[patent, member]: the members' shares."""
    return probabilities(np.where(known.T, cues @ gate, -np.inf), multi_label=False)

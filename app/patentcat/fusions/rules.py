"""Fixed combination rules (Kittler and others, 1998), over the members that do not abstain."""

from typing import Literal

import numpy as np

from patentcat.arrays import Bools, Floats
from patentcat.fusions.tempered import Tempered, weighted_mean
from patentcat.part import Stored

RuleName = Literal["mean", "sum", "product", "min", "max", "median", "vote"]


class Rule(Tempered):
    kind: Literal["rule"] = "rule"
    rule: RuleName
    weights: Stored
    """[member]. The rules min, max and median have no use for them."""

    def evidence(self, beliefs: Floats, known: Bools) -> Floats:
        weights = self.weights[:, None] * known
        evidence = self._log_support(beliefs, known, weights)
        return evidence - self._log_support(1 - beliefs, known, weights) if self.multi_label else evidence

    def _log_support(self, beliefs: Floats, known: Bools, weights: Floats) -> Floats:
        if self.rule == "vote":
            votes = beliefs > 0.5 if self.multi_label else beliefs == beliefs.max(axis=2, keepdims=True)
            # Less than any one vote, the mean probability settles ties and ranks the classes that got none.
            return np.log(weighted_mean(votes + beliefs * (self.weights.min() / self.weights.sum()), weights))
        if self.rule == "product":
            return weighted_mean(np.log(beliefs), weights)
        if self.rule in ("mean", "sum"):
            return np.log(weighted_mean(beliefs, weights))
        ordered, count = np.sort(np.where(known[:, :, None], beliefs, np.inf), axis=0), known.sum(axis=0)
        places = {"min": [0 * count], "max": [count - 1], "median": [(count - 1) // 2, count // 2]}[self.rule]
        support: Floats = np.log(ordered[places, np.arange(len(count))].mean(axis=0))
        return support

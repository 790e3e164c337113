"""Fixed combination rules (Kittler and others, 1998), over the members that do not abstain."""

from typing import Literal

import numpy as np

from patentcat.component import Stored
from patentcat.kernels.arrays import Bools, Floats
from patentcat.model.fusions.tempered import Tempered, weighted_mean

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
            return np.log(self._poll(beliefs, weights))
        if self.rule == "product":
            return weighted_mean(np.log(beliefs), weights)
        if self.rule in ("mean", "sum"):
            return np.log(weighted_mean(beliefs, weights))
        ordered, count = np.sort(np.where(known[:, :, None], beliefs, np.inf), axis=0), known.sum(axis=0)
        places = {"min": [0 * count], "max": [count - 1], "median": [(count - 1) // 2, count // 2]}[self.rule]
        support: Floats = np.log(ordered[places, np.arange(len(count))].mean(axis=0))
        return support

    def _poll(self, beliefs: Floats, weights: Floats) -> Floats:
        votes = beliefs > 0.5 if self.multi_label else beliefs == beliefs.max(axis=2, keepdims=True)
        # Less than any one vote, the mean probability settles ties and ranks the classes that got none.
        mean = weighted_mean(beliefs, weights)
        shares: Floats = weighted_mean(votes.astype(float), weights) + mean * (self.weights.min() / self.weights.sum())
        if self.multi_label:
            return shares
        # A count says little of how sure to be. So it only ranks, and the nth class gets the nth largest mean.
        return np.take_along_axis(np.sort(mean, axis=1), shares.argsort(axis=1).argsort(axis=1), axis=1)

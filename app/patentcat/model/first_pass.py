"""A cascade: an ensemble without the slow views decides where it is sure, and the whole ensemble elsewhere."""

import numpy as np

from patentcat.component import Component
from patentcat.kernels.arrays import Bools, Floats
from patentcat.model.ensemble import Ensemble
from patentcat.model.fusions.base import probabilities
from patentcat.model.views.base import FeatureBatch, pattern_of


class FirstPass(Component):
    ensemble: Ensemble
    margin: float
    """By how much probability the likeliest class must lead the next."""

    def decides(self, batch: FeatureBatch, whole: Ensemble) -> tuple[Bools, Floats, Bools]:
        """The patents that it is sure of, its probabilities, and which members of `whole` have something to read."""
        found = self.ensemble.group.score_members(batch)
        shares = probabilities(self.ensemble.fuse(found), multi_label=False)
        second, best = np.sort(shares, axis=1)[:, -2:].T
        asked = dict(zip(self.ensemble.members, found.known, strict=True))
        known = [asked.get(name, found.patterns & pattern_of(fields) > 0) for name, fields in whole.readers]
        return (best - second >= self.margin) & (found.patterns > 0), shares, np.array(known)

"""A learner for classes that are CPC or IPC symbols: how like the scheme's titles of each a patent's text is."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from scipy.sparse import csr_array

from patentcat.arrays import Ints
from patentcat.heads.linear import Linear
from patentcat.learners import Learner, joined
from patentcat.matrix import as_scipy
from patentcat.patent import Patent
from patentcat_training.learner import LeafSpec
from patentcat_training.workbench import TrainingBatch, Workbench


class TitlesSpec(LeafSpec):
    kind: Literal["titles"] = "titles"

    def fit(self, bench: Workbench, subsets: Sequence[Ints]) -> Sequence[Learner] | None:
        """It reads no labels, so one learner serves every subset."""
        scheme, classes = bench.trees.scheme, bench.data.classes
        if 2 * sum(name in scheme for name in classes) < len(classes):
            return None
        views, scales = self.fit_views(bench)
        if not views:
            return None
        patents = [Patent(title=scheme.title(name)) for name in classes]
        weights = csr_array(as_scipy(joined(TrainingBatch(patents, bench.trees), views, scales))).T.toarray()
        head = Linear.of(weights, np.zeros(len(classes)))
        return [Learner.model_validate({"views": views, "scales": scales, "head": head})] * len(subsets)

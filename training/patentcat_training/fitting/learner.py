"""Fitting a base learner.

It is fitted on several subsets of the rows in one call, since an ensemble needs every member once for itself
and once for each fold, and a head can share work between those.
"""

from collections.abc import Sequence
from typing import Literal

from pydantic import Field, PositiveFloat

from patentcat.kernels.arrays import Ints
from patentcat.kernels.matrix import side_by_side
from patentcat.model.ensemble import Learner, recognised
from patentcat.model.views.base import View
from patentcat_training.fitting.context import TrainingContext
from patentcat_training.fitting.heads import AnyHeadSpec
from patentcat_training.fitting.heads.ridge import RidgeSpec
from patentcat_training.fitting.search_space import Search
from patentcat_training.fitting.spec import Spec


class LeafSpec(Spec):
    """A member that reads views itself."""

    views: dict[str, PositiveFloat] = Field(min_length=1)
    """Named views, each with its share of the features' squared length."""
    trust: PositiveFloat = 1
    """The member's share in a blend, before any label is seen."""

    def fit_views(self, context: TrainingContext) -> tuple[list[View], tuple[float, ...]]:
        """Those of the views that have something to read, and their scales."""
        fitted = [(context.view(context.named_views[name]), share) for name, share in self.views.items()]
        shares = [share for view, share in fitted if view]
        return [view for view, _ in fitted if view], tuple((share / sum(shares)) ** 0.5 for share in shares)


class LearnerSpec(LeafSpec):
    kind: Literal["learner"] = "learner"
    head: AnyHeadSpec = RidgeSpec()
    soft_targets: bool = True
    """Whether further labels get a share of the target, where only the main one is predicted."""
    multi_label_only: bool = False
    """Whether it is left out of models that give each patent one label."""
    search: Search | None = None

    def fit(self, context: TrainingContext, subsets: Sequence[Ints]) -> Sequence[Learner] | None:
        """None where the patents have nothing for this learner to read."""
        if self.multi_label_only and not context.data.categories.multi_label:
            return None
        views, scales = self.fit_views(context)
        known = recognised(context.whole, views) > 0
        if known.sum() < 2:
            return None
        features = side_by_side([context.whole.features(view).matrix for view in views], scales)
        targets, subsets = context.targets(soft=self.soft_targets), [rows[known[rows]] for rows in subsets]
        heads = self.head.fit(features, targets, subsets, context.data.categories, context.seed)
        return [Learner.model_validate({"views": views, "scales": scales, "head": head}) for head in heads]

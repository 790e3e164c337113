"""Fitting base learners and ensembles.

Each is fitted on several subsets of the rows in one call, since an ensemble needs every member once for itself
and once for each fold, and a head can share work between those.
"""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
from pydantic import Discriminator, Field, PositiveFloat, Tag

from patentcat.arrays import Ints
from patentcat.learners import Ensemble, Learner, Member, recognised
from patentcat.matrix import side_by_side
from patentcat_training.folds import split
from patentcat_training.fusions import AnyFusionSpec
from patentcat_training.fusions.blend import BlendSpec, fit_calibration
from patentcat_training.heads import AnyHeadSpec
from patentcat_training.heads.ridge import RidgeSpec
from patentcat_training.out_of_fold import OutOfFold
from patentcat_training.spec import Spec
from patentcat_training.workbench import Workbench


class LearnerSpec(Spec):
    views: dict[str, PositiveFloat] = Field(min_length=1)
    """Named views, each with its share of the features' squared length."""
    head: AnyHeadSpec = RidgeSpec()
    soft_targets: bool = True
    """Whether further labels get a share of the target, where only the main one is predicted."""
    trust: PositiveFloat = 1
    """The member's share in a blend, before any label is seen."""

    def leaves(self) -> list["LearnerSpec"]:
        return [self]

    def fit(self, bench: Workbench, subsets: Sequence[Ints]) -> Sequence[Learner] | None:
        """None where the patents have nothing for this learner to read."""
        fitted = [(bench.view(bench.named_views[name]), share) for name, share in self.views.items()]
        views, shares = [view for view, _ in fitted if view], [share for view, share in fitted if view]
        known = recognised(bench.whole, views) > 0
        if known.sum() < 2:
            return None
        scales = tuple((share / sum(shares)) ** 0.5 for share in shares)
        features = side_by_side([bench.whole.features(view).matrix for view in views], scales)
        targets, subsets = bench.targets(soft=self.soft_targets), [rows[known[rows]] for rows in subsets]
        heads = self.head.fit(features, targets, subsets, bench.data.multi_label, bench.seed)
        return [Learner.model_validate({"views": views, "scales": scales, "head": head}) for head in heads]


class EnsembleSpec(Spec):
    learners: dict[str, "MemberSpec"] = Field(min_length=1)
    fusion: AnyFusionSpec = BlendSpec()
    folds: int = Field(5, ge=2, le=20)
    trust: PositiveFloat = 1

    def leaves(self) -> list[LearnerSpec]:
        return [leaf for member in self.learners.values() for leaf in member.leaves()]

    def fit(self, bench: Workbench, subsets: Sequence[Ints]) -> Sequence[Ensemble] | None:
        fitted = self.fit_members(bench, subsets)
        return [self.fuse(members, held, bench.seed) for members, held in fitted] if fitted else None

    def fit_members(
        self, bench: Workbench, subsets: Sequence[Ints]
    ) -> list[tuple[dict[str, Member], OutOfFold]] | None:
        """For each subset, the members fitted on all of it, and their out-of-fold scores within it."""
        folds = [split(bench.data, rows, self.folds, bench.seed) for rows in subsets]
        wanted = [*subsets, *(fold.train for own in folds for fold in own)]
        members: dict[str, Sequence[Member]] = {}
        for name, spec in self.learners.items():
            if (versions := spec.fit(bench, wanted)) is not None:
                members[name] = versions
            if isinstance(spec, LearnerSpec):
                bench.tick()
        if not members:
            return None
        fitted, first = [], len(subsets)
        for at, own in enumerate(folds):
            by_fold = [versions[first : first + len(own)] for versions in members.values()]
            held = OutOfFold(bench, [fold.held for fold in own], by_fold)
            fitted.append(({name: versions[at] for name, versions in members.items()}, held))
            first += len(own)
        return fitted

    def fuse(self, members: dict[str, Member], held: OutOfFold, seed: int) -> Ensemble:
        calibration, trust = fit_calibration(held), np.array([self.learners[name].trust for name in members])
        return Ensemble(
            members=members, calibration=calibration, fusion=self.fusion.fit(held, trust, calibration, seed)
        )


def _kind(member: Any) -> str:
    return (
        "ensemble"
        if isinstance(member, EnsembleSpec) or (isinstance(member, dict) and "learners" in member)
        else "learner"
    )


MemberSpec = Annotated[
    Annotated[LearnerSpec, Tag("learner")] | Annotated[EnsembleSpec, Tag("ensemble")], Discriminator(_kind)
]
EnsembleSpec.model_rebuild()

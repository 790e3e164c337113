"""Fitting an ensemble, and the kinds of member that a recipe can name."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Discriminator, Field, PositiveFloat, Tag

from patentcat.arrays import Ints
from patentcat.learners import Ensemble, Member
from patentcat_training.folds import split
from patentcat_training.fusions import AnyFusionSpec
from patentcat_training.fusions.blend import BlendSpec, fit_calibration
from patentcat_training.learner import LeafSpec, LearnerSpec
from patentcat_training.out_of_fold import OutOfFold
from patentcat_training.spec import Spec
from patentcat_training.titles import TitlesSpec
from patentcat_training.workbench import Workbench


class EnsembleSpec(Spec):
    kind: Literal["ensemble"] = "ensemble"
    learners: dict[str, "MemberSpec"] = Field(min_length=1)
    fusion: AnyFusionSpec = BlendSpec()
    folds: int = Field(5, ge=2, le=20)
    trust: PositiveFloat = 1

    def leaves(self) -> list[LeafSpec]:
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
            if isinstance(spec, LeafSpec):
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
    if isinstance(member, dict):
        return str(member.get("kind", "ensemble" if "learners" in member else "learner"))
    return str(getattr(member, "kind", ""))


MemberSpec = Annotated[
    Annotated[LearnerSpec, Tag("learner")]
    | Annotated[TitlesSpec, Tag("titles")]
    | Annotated[EnsembleSpec, Tag("ensemble")],
    Discriminator(_kind),
]
EnsembleSpec.model_rebuild()

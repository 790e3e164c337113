"""Fitting an ensemble, and the kinds of member that a recipe can name."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Discriminator, Field, PositiveFloat, Tag

from patentcat.kernels.arrays import Floats, Ints
from patentcat.model.ensemble import Ensemble, Member
from patentcat_training.data.folds import ENOUGH_HELD_OUT, split
from patentcat_training.fitting.context import TrainingContext
from patentcat_training.fitting.fusions import AnyFusionSpec
from patentcat_training.fitting.fusions.blend import BlendSpec, fit_calibration
from patentcat_training.fitting.fusions.stack import StackSpec
from patentcat_training.fitting.learner import LeafSpec, LearnerSpec
from patentcat_training.fitting.out_of_fold import OutOfFold
from patentcat_training.fitting.partitions import AnyPartition, Variant, altered
from patentcat_training.fitting.spec import Spec
from patentcat_training.fitting.titles import TitlesSpec

_HELD_OUT_A_CLASS = 50
"""Each class of a multi-label model has a threshold to tune, so more patents are held out."""


class EnsembleSpec(Spec):
    kind: Literal["ensemble"] = "ensemble"
    learners: dict[str, "MemberSpec"] = Field(min_length=1)
    partition: AnyPartition | None = None
    fusion: AnyFusionSpec = BlendSpec()
    folds: int = Field(5, ge=2, le=20)
    trust: PositiveFloat = 1

    def walk(self, path: str = "") -> Iterator[tuple[str, "LeafSpec | EnsembleSpec"]]:
        """This and all the members within it, each with its names joined by slashes."""
        yield path, self
        for name, member in self.learners.items():
            inner = f"{path}/{name}" if path else name
            yield from member.walk(inner) if isinstance(member, EnsembleSpec) else [(inner, member)]

    def leaves(self) -> list[LeafSpec]:
        return [member for _, member in self.walk() if isinstance(member, LeafSpec)]

    def fit(self, context: TrainingContext, subsets: Sequence[Ints]) -> Sequence[Ensemble] | None:
        fitted = self.fit_members(context, subsets)
        return [self.fuse(members, held, context.seed) for members, held in fitted] if fitted else None

    def fit_members(
        self, context: TrainingContext, subsets: Sequence[Ints]
    ) -> list[tuple[dict[str, Member], OutOfFold]] | None:
        """For each subset, the members fitted on all of it, and their out-of-fold scores within it."""
        # A meta-classifier learns each class anew, so it needs every patent. Other fusions learn a few weights.
        enough = np.inf if isinstance(self.fusion, StackSpec) else ENOUGH_HELD_OUT
        if context.data.categories.multi_label:
            enough = max(enough, min(_HELD_OUT_A_CLASS * len(context.data.classes), 4 * ENOUGH_HELD_OUT))
        folds = [split(context.data, rows, self.folds, context.seed, enough=enough) for rows in subsets]
        wanted = [*subsets, *(fold.train for splits in folds for fold in splits)]
        members: dict[str, Sequence[Member]] = {}
        trust: dict[str, Floats] = {}
        for name, spec in self.learners.items():
            for variant_name, (versions, weights) in self._variants(name, context, wanted).items():
                if versions is not None:
                    members[variant_name], trust[variant_name] = versions, np.full(len(wanted), spec.trust) * weights
        if not members:
            return None
        fitted, first = [], len(subsets)
        for at, splits in enumerate(folds):
            by_fold = [versions[first : first + len(splits)] for versions in members.values()]
            shares = np.array([weights[at] for weights in trust.values()])
            held = OutOfFold(context, [fold.held for fold in splits], by_fold, shares)
            fitted.append(({name: versions[at] for name, versions in members.items()}, held))
            first += len(splits)
        return fitted

    def fuse(self, members: dict[str, Member], held: OutOfFold, seed: int) -> Ensemble:
        calibration = fit_calibration(held)
        fusion = self.fusion.fit(held, held.trust, calibration, seed)
        return Ensemble(members=members, calibration=calibration, fusion=fusion)

    def _variants(self, name: str, context: TrainingContext, subsets: Sequence[Ints]) -> dict[str, Variant]:
        spec, quiet = self.learners[name], altered(context, tick=lambda: None)
        if self.partition:
            variants = {f"{name}-{part}": variant for part, variant in self.partition.fit(spec, quiet, subsets).items()}
        else:
            variants = {name: Variant(spec.fit(quiet, subsets))}
        for _ in spec.leaves() if isinstance(spec, EnsembleSpec) else [spec]:
            context.tick()
        return variants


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

"""A base learner is views plus a head. An ensemble fuses members, and can itself be a member."""

from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from patentcat.component import Component
from patentcat.kernels.arrays import Bools, Floats, Ints
from patentcat.kernels.jit import kernel
from patentcat.kernels.matrix import Matrix, side_by_side
from patentcat.model.adjustments import AnyAdjustment
from patentcat.model.fusions import AnyFusion
from patentcat.model.fusions.base import Calibration, MemberScores
from patentcat.model.heads import AnyHead
from patentcat.model.views import AnyView
from patentcat.model.views.base import FeatureBatch, View

Readers = tuple[tuple[str, tuple[str, ...]], ...]
"""Each member's name, with the fields that it reads."""


class Learner(Component):
    kind: Literal["learner"] = "learner"
    views: tuple[AnyView, ...]
    scales: tuple[float, ...]
    head: AnyHead

    def scores(self, batch: FeatureBatch) -> Floats:
        return self.head.scores(joined(batch, self.views, self.scales))


class Ensemble(Component):
    kind: Literal["ensemble"] = "ensemble"
    members: dict[str, "Member"]
    calibration: Calibration
    fusion: AnyFusion
    adjustments: tuple[AnyAdjustment, ...] = ()

    @cached_property
    def group(self) -> "MemberGroup":
        return MemberGroup(list(self.members.values()))

    @property
    def views(self) -> tuple[View, ...]:
        return self.group.views

    @cached_property
    def readers(self) -> Readers:
        fields = ({name: None for view in member.views for name in view.fields} for member in self.members.values())
        return tuple(zip(self.members, map(tuple, fields), strict=True))

    def fuse(self, member_scores: MemberScores) -> Floats:
        logits = self.fusion.logits(member_scores, self.calibration)
        for adjustment in self.adjustments:
            logits = adjustment.adjusted(logits, member_scores)
        return logits

    def adjusted_by(self, adjustment: AnyAdjustment) -> "Ensemble":
        fields = {name: getattr(self, name) for name in Ensemble.model_fields}
        return Ensemble.model_validate(fields | {"adjustments": (*self.adjustments, adjustment)})

    def scores(self, batch: FeatureBatch) -> Floats:
        return self.fuse(self.group.score_members(batch))


Member = Annotated[Learner | Ensemble, Field(discriminator="kind")]


class MemberGroup:
    """Members that score a batch together, sharing their views."""

    def __init__(self, members: Sequence[Member]) -> None:
        self._members = members
        self.views: tuple[View, ...] = tuple({v.key: v for member in members for v in member.views}.values())
        keys = [{view.key for view in member.views} for member in members]
        self._reads = np.array([[view.pattern * (view.key in read) for view in self.views] for read in keys])

    def score_members(self, batch: FeatureBatch) -> MemberScores:
        known, patterns = _recognised(batch, self.views, self._reads)
        return MemberScores(np.array([member.scores(batch) for member in self._members]), known, patterns)


def score_members(members: Sequence[Member], batch: FeatureBatch) -> MemberScores:
    return MemberGroup(members).score_members(batch)


def joined(batch: FeatureBatch, views: Sequence[View], scales: tuple[float, ...]) -> Matrix:
    if scales == (1,):
        return batch.features(views[0]).matrix
    key = (*[view.key for view in views], scales)
    return batch.cached(key, lambda: side_by_side([batch.features(view).matrix for view in views], scales))


def recognised(batch: FeatureBatch, views: Sequence[View]) -> Ints:
    """For each patent, the pattern of its fields that are read by a view that knows it."""
    if not views:
        return np.zeros(len(batch), np.int64)
    return _recognised(batch, views, np.array([[view.pattern for view in views]]))[1]


def _recognised(batch: FeatureBatch, views: Sequence[View], reads: Ints) -> tuple[Bools, Ints]:
    return _patterns(np.array([batch.features(view).known for view in views]), reads, batch.present)


@kernel
def _patterns(known: Bools, reads: Ints, present: Ints) -> tuple[Bools, Ints]:
    """From `known[view, patent]` and the fields `reads[member, view]`: which members answer, and from which fields."""
    answered, patterns = np.zeros((len(reads), len(present)), np.bool_), np.zeros(len(present), np.int64)
    for member in range(len(reads)):
        for view in range(len(known)):
            for patent in range(len(present)):
                fields = reads[member, view] * known[view, patent] & present[patent]
                answered[member, patent] |= fields > 0
                patterns[patent] |= fields
    return answered, patterns

"""A base learner is views plus a head. An ensemble fuses members, and can itself be a member."""

from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from patentcat.arrays import Bools, Floats, Ints
from patentcat.fusions import AnyFusion
from patentcat.fusions.base import Calibration, Opinions
from patentcat.heads import AnyHead
from patentcat.matrix import Matrix, side_by_side
from patentcat.part import Part
from patentcat.views import AnyView
from patentcat.views.base import Batch, View


class Learner(Part):
    kind: Literal["learner"] = "learner"
    views: tuple[AnyView, ...]
    scales: tuple[float, ...]
    head: AnyHead

    def scores(self, batch: Batch) -> Floats:
        return self.head.scores(joined(batch, self.views, self.scales))


class Ensemble(Part):
    kind: Literal["ensemble"] = "ensemble"
    members: dict[str, "Member"]
    calibration: Calibration
    fusion: AnyFusion

    @cached_property
    def views(self) -> tuple[View, ...]:
        return tuple({view.key: view for member in self.members.values() for view in member.views}.values())

    def fuse(self, opinions: Opinions) -> Floats:
        return self.fusion.logits(opinions, self.calibration)

    def scores(self, batch: Batch) -> Floats:
        return self.fuse(consult(list(self.members.values()), batch))


Member = Annotated[Learner | Ensemble, Field(discriminator="kind")]


def joined(batch: Batch, views: Sequence[View], scales: tuple[float, ...]) -> Matrix:
    key = (*(view.key for view in views), scales)
    return batch.once(key, lambda: side_by_side([batch.features(view).matrix for view in views], scales))


def recognised(batch: Batch, views: Sequence[View]) -> Ints:
    """For each patent, the pattern of its fields that are read by a view that knows it."""
    patterns = np.zeros(len(batch), np.int64)
    for view in views:
        patterns |= batch.features(view).known * view.pattern
    return patterns & batch.present


def consult(members: Sequence[Member], batch: Batch) -> Opinions:
    patterns = np.array([recognised(batch, member.views) for member in members])
    known: Bools = patterns > 0
    return Opinions(np.array([member.scores(batch) for member in members]), known, np.bitwise_or.reduce(patterns))

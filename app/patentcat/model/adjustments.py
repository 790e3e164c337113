"""What is done to an ensemble's fused logits, whatever its fusion."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from patentcat.component import Component, Stored
from patentcat.kernels.arrays import Floats
from patentcat.model.fusions.base import MemberScores, probabilities

_TINY = 1e-12


class Siblings(Component):
    """A class's logit is raised where its parent is likely, and lowered where many classes are."""

    kind: Literal["siblings"] = "siblings"
    multi_label: bool
    parents: Stored
    """[class, parent]: 1 for each class's nearest parent. A class without one has a column to itself."""
    weights: Stored
    """[input, class]"""
    bias: Stored

    def inputs(self, logits: Floats) -> Floats:
        """[input, patent, class]: the logarithms of the class's odds, of its parent's mass and of all classes' mass."""
        shares = probabilities(logits, self.multi_label)
        by_parent = np.log(shares @ self.parents + _TINY) @ self.parents.T
        overall = np.broadcast_to(np.log(shares.sum(axis=1, keepdims=True) + _TINY), logits.shape)
        return np.array([logits if self.multi_label else np.log(shares + _TINY), by_parent, overall])

    def adjusted(self, logits: Floats, member_scores: MemberScores) -> Floats:
        adjusted: Floats = (self.inputs(logits) * self.weights[:, None]).sum(axis=0) + self.bias
        return adjusted


class Fading(Component):
    """For classes with few labels or none, the last member, which knows their descriptions, has a direct say.

    It keeps a share of the probability that it gives to each. The fusion's best class gets as much as the likeliest
    of those that it cedes, so that the labelled classes do not win merely by being many.
    """

    kind: Literal["fading"] = "fading"
    multi_label: bool
    scale: float
    """From that member's scores to logits."""
    shares: Stored
    """[class]"""
    ceded: Stored
    """[class]: the share that goes to the fusion. 0 for a class that has no labels."""

    def adjusted(self, logits: Floats, member_scores: MemberScores) -> Floats:
        shares, fused = self.shares * member_scores.known[-1][:, None], probabilities(logits, self.multi_label)
        said = probabilities(self.scale * member_scores.scores[-1], False)
        if self.multi_label:
            mixed = (shares * said + (1 - shares) * fused).clip(_TINY, 1 - _TINY)
            return np.asarray(np.log(mixed / (1 - mixed)))
        fused = fused * (self.ceded > 0) + _TINY
        fused *= (self.ceded * said).max(axis=1, keepdims=True) / fused.max(axis=1, keepdims=True)
        return np.asarray(np.log(shares * said + fused + _TINY))


AnyAdjustment = Annotated[Siblings | Fading, Field(discriminator="kind")]

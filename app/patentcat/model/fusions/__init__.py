"""Fusions turn the scores of an ensemble's members into logits."""

from typing import Annotated

from pydantic import Field

from patentcat.model.fusions.blend import Blend
from patentcat.model.fusions.experts import Experts
from patentcat.model.fusions.rules import Rule
from patentcat.model.fusions.stack import Stack

AnyFusion = Annotated[Blend | Rule | Stack | Experts, Field(discriminator="kind")]

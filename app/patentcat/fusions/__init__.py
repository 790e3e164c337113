"""Fusions turn the scores of an ensemble's members into logits."""

from typing import Annotated

from pydantic import Field

from patentcat.fusions.blend import Blend
from patentcat.fusions.experts import Experts
from patentcat.fusions.rules import Rule
from patentcat.fusions.stack import Stack

AnyFusion = Annotated[Blend | Rule | Stack | Experts, Field(discriminator="kind")]

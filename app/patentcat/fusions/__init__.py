"""Fusions turn the scores of an ensemble's members into its own logits."""

from typing import Annotated

from pydantic import Field

from patentcat.fusions.blend import Blend

AnyFusion = Annotated[Blend, Field(discriminator="kind")]

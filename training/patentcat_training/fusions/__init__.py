"""The fusions that a recipe can name, and how each is fitted."""

from typing import Annotated

from pydantic import Field

from patentcat_training.fusions.blend import BlendSpec

AnyFusionSpec = Annotated[BlendSpec, Field(discriminator="kind")]

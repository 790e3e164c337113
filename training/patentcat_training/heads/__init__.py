"""The heads that a recipe can name, and how each is fitted."""

from typing import Annotated

from pydantic import Field

from patentcat_training.heads.neural import NeuralSpec
from patentcat_training.heads.ridge import RidgeSpec

AnyHeadSpec = Annotated[RidgeSpec | NeuralSpec, Field(discriminator="kind")]

"""The fusions that a recipe can name, and how each is fitted."""

from typing import Annotated

from pydantic import Field

from patentcat_training.fitting.fusions.blend import BlendSpec
from patentcat_training.fitting.fusions.experts import ExpertsSpec
from patentcat_training.fitting.fusions.rules import RuleSpec
from patentcat_training.fitting.fusions.stack import StackSpec

AnyFusionSpec = Annotated[BlendSpec | RuleSpec | StackSpec | ExpertsSpec, Field(discriminator="kind")]

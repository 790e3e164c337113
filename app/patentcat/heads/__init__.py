"""Heads turn features into class scores, from plain arrays."""

from typing import Annotated

from pydantic import Field

from patentcat.heads.linear import Linear
from patentcat.heads.neural import Neural

AnyHead = Annotated[Linear | Neural, Field(discriminator="kind")]

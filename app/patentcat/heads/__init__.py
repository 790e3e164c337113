"""Heads turn features into class scores, from plain arrays."""

from typing import Annotated

from pydantic import Field

from patentcat.heads.linear import Linear

AnyHead = Annotated[Linear, Field(discriminator="kind")]

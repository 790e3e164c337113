"""Heads turn features into class scores, from plain arrays."""

from typing import Annotated

from pydantic import Field

from patentcat.model.heads.linear import Linear
from patentcat.model.heads.neighbours import Neighbours
from patentcat.model.heads.network import Network
from patentcat.model.heads.neural import Neural
from patentcat.model.heads.svm import Svm

AnyHead = Annotated[Linear | Svm | Neighbours | Network | Neural, Field(discriminator="kind")]

"""Heads turn features into class scores, from plain arrays."""

from typing import Annotated

from pydantic import Field

from patentcat.heads.kernel import Svm
from patentcat.heads.linear import Linear
from patentcat.heads.neighbours import Neighbours
from patentcat.heads.network import Network
from patentcat.heads.neural import Neural

AnyHead = Annotated[Linear | Svm | Neighbours | Network | Neural, Field(discriminator="kind")]

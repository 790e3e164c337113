"""Views turn patents into numbers. The same code serves training and classifying."""

from typing import Annotated

from pydantic import Field

from patentcat.model.views.concepts import Concepts
from patentcat.model.views.distances import Distances
from patentcat.model.views.encoder import Encoder
from patentcat.model.views.sequences import PieceSequence, WordSequence
from patentcat.model.views.terms import Terms
from patentcat.model.views.vectors import Vectors

AnyView = Annotated[
    Terms | Vectors | Concepts | Distances | Encoder | WordSequence | PieceSequence, Field(discriminator="kind")
]

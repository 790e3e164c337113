"""Views turn patents into numbers. The same code serves training and classifying."""

from typing import Annotated

from pydantic import Field

from patentcat.views.distances import Distances
from patentcat.views.encoder import Encoder
from patentcat.views.sequences import PieceSequence, WordSequence
from patentcat.views.terms import Terms

AnyView = Annotated[Terms | Distances | Encoder | WordSequence | PieceSequence, Field(discriminator="kind")]

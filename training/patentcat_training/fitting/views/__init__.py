"""The views that a recipe can name, and how each is fitted."""

from typing import Annotated

from pydantic import Field

from patentcat_training.fitting.views.distances import TreesSpec
from patentcat_training.fitting.views.encoder import EncoderSpec
from patentcat_training.fitting.views.sequences import PieceSequenceSpec, WordSequenceSpec
from patentcat_training.fitting.views.terms import CodesSpec, TextSpec
from patentcat_training.fitting.views.vectors import ConceptsSpec, VectorsSpec

AnyViewSpec = Annotated[
    TextSpec | CodesSpec | VectorsSpec | ConceptsSpec | TreesSpec | EncoderSpec | WordSequenceSpec | PieceSequenceSpec,
    Field(discriminator="kind"),
]

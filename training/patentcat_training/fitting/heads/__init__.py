"""The heads that a recipe can name, and how each is fitted."""

from typing import Annotated

from pydantic import Field

from patentcat_training.fitting.heads.centroid import CentroidSpec
from patentcat_training.fitting.heads.logistic import LogisticSpec
from patentcat_training.fitting.heads.nb_ridge import NbRidgeSpec
from patentcat_training.fitting.heads.neighbours import NeighboursSpec
from patentcat_training.fitting.heads.network import NetworkSpec
from patentcat_training.fitting.heads.neural import NeuralSpec
from patentcat_training.fitting.heads.ridge import RidgeSpec
from patentcat_training.fitting.heads.svm import SvmSpec

AnyHeadSpec = Annotated[
    RidgeSpec | NbRidgeSpec | CentroidSpec | LogisticSpec | SvmSpec | NeighboursSpec | NetworkSpec | NeuralSpec,
    Field(discriminator="kind"),
]

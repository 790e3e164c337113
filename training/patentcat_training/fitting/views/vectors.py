"""The views of the built-in word vectors."""

from typing import Literal

import numpy as np
from pydantic import Field, PositiveFloat

from patentcat.model.views.base import FieldName, pattern_of
from patentcat.model.views.concepts import Concepts
from patentcat.model.views.vector_table import built_in_table
from patentcat.model.views.vectors import Vectors
from patentcat.patent import CODE_FIELDS, TEXT_FIELDS
from patentcat_training.fitting.context import TrainingContext
from patentcat_training.fitting.spec import Spec

_CENTRING = 0.75
"""Of the mean: the whole of it would leave only noise of the most typical patents."""


class VectorsSpec(Spec):
    kind: Literal["vectors"] = "vectors"
    fields: tuple[FieldName, ...] = ("title", "abstract", "cpc", "ipc")
    code_weight: PositiveFloat = 0.7

    def fit(self, context: TrainingContext, key: str) -> Vectors | None:
        # A model that learned without codes, as where they are the target, must not read them later. Nor so text.
        kinds = [kind for kind in (TEXT_FIELDS, CODE_FIELDS) if (context.whole.present & pattern_of(kind)).any()]
        fields = tuple(name for name in self.fields if any(name in kind for kind in kinds))
        table = built_in_table()
        centre = np.zeros(table.rows.shape[1], np.float32)
        settings = {"key": key, "fields": fields, "table": table, "code_weight": self.code_weight}
        vectors, known = Vectors.model_validate(settings | {"centre": centre}).features(context.whole)
        if not known.any():
            return None
        return Vectors.model_validate(settings | {"centre": _CENTRING * np.asarray(vectors)[known].mean(axis=0)})


class ConceptsSpec(Spec):
    kind: Literal["concepts"] = "concepts"
    fields: tuple[Literal["title", "abstract", "claims", "description"], ...] = Field(
        ("title", "abstract"), min_length=1
    )

    def fit(self, context: TrainingContext, key: str) -> Concepts | None:
        table = built_in_table()
        view = Concepts(key=key, fields=self.fields, table=table, width=int(table.concepts.max()) + 1)
        return view if context.whole.features(view).known.any() else None

"""A patent as one vector from a table of word vectors: the sum of its text's and its codes'."""

from functools import cached_property
from typing import Literal

import numpy as np

from patentcat.component import Stored
from patentcat.kernels.arrays import Bools, Floats
from patentcat.kernels.jit import kernel
from patentcat.model.views.base import FeatureBatch, Features, View
from patentcat.model.views.vector_table import VectorTable, to_unit_length
from patentcat.patent import CODE_FIELDS, TEXT_FIELDS


class Vectors(View):
    kind: Literal["vectors"] = "vectors"
    table: VectorTable
    code_weight: float
    """The length of the codes' vector, where the text's is 1."""
    centre: Stored
    """Taken from each vector: what the patents of one field share says nothing about their classes."""

    @cached_property
    def _kinds(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        text, codes = (tuple(name for name in self.fields if name in kind) for kind in (TEXT_FIELDS, CODE_FIELDS))
        return text, codes

    def features(self, batch: FeatureBatch) -> Features:
        text, codes = self._kinds
        nothing = np.zeros((len(batch), len(self.centre)), np.float32)
        of_text = self.table.sums(self.table.text_weights(batch, text)) if text else nothing
        of_codes = self.table.of_codes(batch.paths(codes)) if codes else nothing
        return Features(*_centred(of_text, of_codes, self.code_weight, self.centre))


@kernel
def _centred(of_text: Floats, of_codes: Floats, code_weight: float, centre: Floats) -> tuple[Floats, Bools]:
    out, known = of_text + np.float32(code_weight) * of_codes, np.zeros(len(of_text), np.bool_)
    for row, vector in enumerate(out):
        known[row] = to_unit_length(vector)
        if known[row]:
            vector -= centre
            to_unit_length(vector)
    return out, known

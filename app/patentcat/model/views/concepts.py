"""A text as a bag of concepts: clusters of word vectors, in which words of like meaning count as one term.

A sum of vectors blurs the one word that decides a class. Concepts keep it apart, and still match its synonyms.
"""

from typing import Literal

import numpy as np

from patentcat.kernels.arrays import Bools, Floats, Ints
from patentcat.kernels.jit import kernel
from patentcat.kernels.matrix import Rows
from patentcat.model.views.base import FeatureBatch, Features, View
from patentcat.model.views.vector_table import VectorTable, to_unit_length


class Concepts(View):
    kind: Literal["concepts"] = "concepts"
    table: VectorTable
    width: int

    def features(self, batch: FeatureBatch) -> Features:
        words, table = self.table.text_weights(batch, self.fields), self.table
        values, columns, starts, known = _concepts(*words[:3], table.concepts, table.concept_weights, self.width)
        return Features(Rows(values, columns, starts, self.width), known)


@kernel
def _concepts(
    weights: Floats, rows: Ints, row_starts: Ints, concepts: Ints, shares: Floats, width: int
) -> tuple[Floats, Ints, Ints, Bools]:
    room = len(rows) * concepts.shape[1] + 1
    values, columns = np.empty(room, np.float32), np.empty(room, np.uint32)
    starts, sums, count = np.zeros_like(row_starts), np.zeros(width, np.float32), 0
    for text in range(len(starts) - 1):
        for at in range(row_starts[text], row_starts[text + 1]):
            for place in range(concepts.shape[1] if rows[at] < len(concepts) else 0):  # The other rows are 4-grams.
                concept = columns[count] = concepts[rows[at], place]
                count += sums[concept] == 0
                sums[concept] += weights[at] * shares[rows[at], place]
        for at in range(starts[text], count):
            values[at], sums[columns[at]] = sums[columns[at]], 0
        to_unit_length(values[starts[text] : count])
        starts[text + 1] = count
    return values[:count], columns[:count], starts, starts[1:] > starts[:-1]

"""Scoring with sub-categories. A label that is a parent is met by any class in it, and says nothing of which."""

from collections.abc import Sequence

import numpy as np

from patentcat.kernels.arrays import Bools
from patentcat.model.predictions import Predictions


def judged_labels(found: Predictions) -> list[Sequence[str]]:
    """Each patent's labels, with a parent replaced by those of its classes that the model chose, or the likeliest."""
    categories = found.model.categories
    labels: list[Sequence[str]] = [patent.labels or () for patent in found.patents]
    for row, names in enumerate(labels if categories.parents else ()):
        judged = []
        for name in names:
            if len(columns := categories.columns_of(name)) < 2:
                judged.append(name)
                continue
            likeliest = columns[int(found.probabilities[row, columns].argmax())]
            judged += [categories.names[at] for at in columns if at == likeliest or found.chosen[row, at]]
        labels[row] = judged
    return labels


def unjudged(folds: Sequence[Predictions], classes: int) -> Bools:
    """[patent, class]: True within a parent that is the patent's label."""
    categories, patents = folds[0].model.categories, [patent for fold in folds for patent in fold.patents]
    table = np.zeros((len(patents), classes), np.bool_)
    for row, patent in enumerate(patents if categories.parents else ()):
        for name in categories.to_predict(patent.labels):
            table[row, categories.columns_of(name)] = name not in categories.columns
    return table

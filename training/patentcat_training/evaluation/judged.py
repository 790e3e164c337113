"""The predictions of several folds beside their labels, as tables."""

from collections.abc import Sequence

import numpy as np

from patentcat.categories import Categories
from patentcat.model.predictions import Predictions
from patentcat_training.evaluation.parents import judged_labels


class Judged:
    """`truth`, `chosen` and `probabilities` are [patent, class]. Labels that the model lacks come last.

    Without `classes`, they are the model's and any others that these patents have.
    """

    def __init__(self, folds: Sequence[Predictions], classes: Sequence[str] | None = None) -> None:
        model = folds[0].model
        self.labels = [names for fold in folds for names in judged_labels(fold)]
        wanted = [model.categories.to_predict(names) for names in self.labels]
        if classes is None:
            classes = [*model.classes, *sorted({label for names in wanted for label in names} - set(model.classes))]
        self.classes = list(classes)
        self.categories = Categories(names=tuple(classes), multi_label=model.multi_label)
        self.truth = self.categories.indicators(wanted)
        unknown = ((0, 0), (0, len(classes) - len(model.classes)))
        self.chosen = np.pad(np.vstack([fold.chosen for fold in folds]), unknown)
        self.probabilities = np.pad(np.vstack([fold.probabilities for fold in folds]), unknown)
        self.answered = ~np.isnan(self.probabilities[:, 0])
        self.right = (self.truth == self.chosen).all(axis=1)

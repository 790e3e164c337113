"""patentcat as a scikit-learn estimator."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets, type_of_target
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from patentcat.errors import InputError
from patentcat.files.labels.label_names import label_key
from patentcat.files.reader import Columns
from patentcat.kernels.arrays import Array, Floats
from patentcat.model.model import as_patents
from patentcat.model.predictions import Predictions
from patentcat.patent import Patent
from patentcat_training.data.dataset import Dataset
from patentcat_training.data.scheme_install import chosen_scheme
from patentcat_training.fit import fit
from patentcat_training.fitting.heads.subsets import quiet_solvers
from patentcat_training.recipes.recipe import Recipe


class PatentClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """`X` is a table, or a list of patents or of texts. `y` has a class a patent, or a column of 0 and 1 a class.

    Any labels in `X` are ignored. A patent that the model knows nothing of gets the classes' training frequencies.
    """

    def __init__(
        self, recipe: str = "default", *, columns: Columns | None = None, scheme: str | None = None, seed: int = 0
    ) -> None:
        self.recipe, self.columns, self.scheme, self.seed = recipe, columns, scheme, seed

    def fit(self, X: Any, y: Any) -> Self:
        patents, y = self._patents(X), np.asarray(y)
        check_consistent_length(patents, y)
        check_classification_targets(y)
        self.multi_label_ = type_of_target(y) == "multilabel-indicator"
        if y.ndim > 1 and y.shape[1] > 1 and not self.multi_label_:
            raise InputError("y must have one class for each patent, or a column of 0 and 1 for each class.")
        self.classes_ = np.arange(y.shape[1]) if self.multi_label_ else np.unique(y)
        truth = y > 0 if self.multi_label_ else y.reshape(-1, 1) == self.classes_
        self.class_prior_, names = truth.mean(axis=0), self.classes_.astype(str)
        labelled = [p._replace(labels=tuple(names[row].tolist())) for p, row in zip(patents, truth, strict=True)]
        scheme = chosen_scheme(self.scheme)
        with quiet_solvers():
            self.model_ = fit(Dataset.of(labelled, scheme), Recipe.read(self.recipe), scheme, self.seed)
        return self

    def predict_proba(self, X: Any) -> Floats:
        """[patent, class], in the order of `classes_`."""
        found = self._predictions(X)
        table: Floats = self._by_class(found.probabilities)
        table[np.isnan(found.probabilities[:, 0])] = self.class_prior_
        return table

    def predict(self, X: Any) -> Array:
        check_is_fitted(self)
        if self.multi_label_:
            return self._by_class(self._predictions(X).chosen).astype(int)
        classes: Array = self.classes_[self.predict_proba(X).argmax(axis=1)]
        return classes

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.dict = tags.input_tags.allow_nan = True
        tags.classifier_tags.multi_label = True
        return tags

    def _predictions(self, X: Any) -> Predictions:
        check_is_fitted(self)
        return self.model_.predict(self._patents(X))

    def _by_class(self, table: Array) -> Array:
        """The model sorts its classes as text, merges their spellings, and lacks any that only empty patents had."""
        places = {label_key(name): column for column, name in enumerate(self.classes_.astype(str).tolist())}
        ordered = np.zeros((len(table), len(self.classes_)), table.dtype)
        ordered[:, [places[label_key(name)] for name in self.model_.classes]] = table
        return ordered

    def _patents(self, X: Any) -> list[Patent]:
        is_table = hasattr(X, "columns")
        return as_patents(X if is_table else [{"abstract": x} if isinstance(x, str) else x for x in X], self.columns)

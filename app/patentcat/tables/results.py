"""The columns that classifying adds to a table, and how they are recognised when the table comes back."""

import re
from collections.abc import Sequence
from itertools import count
from typing import TYPE_CHECKING, Any

from patentcat.tables import names

if TYPE_CHECKING:
    from patentcat.predictions import Predictions

NO_CATEGORY = "none of these"
"""Stands for a patent that is in no category, since an empty cell means that nobody has judged it."""
MOST_CLASS_COLUMNS = 30
_TOP_FEW = 5
_RESULT = re.compile(
    r"(?P<name>category|probability|note|reasons|choice \d+|p\((?P<class>.*)\))(?P<suffix> \(\d+\))?",
    re.IGNORECASE | re.DOTALL,
)


class ResultColumns:
    """The names and cells of one run's results."""

    def __init__(
        self, classes: Sequence[str], multi_label: bool, *, top_k: int | None = None, explain: bool = False
    ) -> None:
        self._classes, self._multi_label, self._explain = classes, multi_label, explain
        if top_k is None and len(classes) > MOST_CLASS_COLUMNS:
            top_k = _TOP_FEW
        self._top = min(top_k or 0, len(classes))

    def header(self, own: Sequence[str]) -> list[tuple[str, type]]:
        """Each column's name and type. Beside earlier results the names are numbered, so that none is lost."""
        columns: list[tuple[str, type]] = [("category", str), ("probability", float)]
        for place in range(1, self._top + 1):
            columns += [(f"choice {place}", str), (f"p(choice {place})", float)]
        if not self._top:
            columns += [(f"p({name})", float) for name in self._classes]
        columns += [("note", str), ("reasons", str)] if self._explain else [("note", str)]
        taken = {name.casefold() for name in own}
        suffixes = ("" if number == 1 else f" ({number})" for number in count(1))
        suffix = next(s for s in suffixes if all((name + s).casefold() not in taken for name, _ in columns))
        return [(name + suffix, kind) for name, kind in columns]

    def categories(self, predictions: "Predictions") -> list[list[str]]:
        """Each patent's categories, as a table shows them; none where it could not be classified."""
        if not self._multi_label:
            return [[] if label is None else [label] for label in predictions.label]
        pairs = zip(predictions.label, predictions.labels, strict=True)
        return [[] if label is None else labels or [NO_CATEGORY] for label, labels in pairs]

    def cells(self, predictions: "Predictions") -> list[Any]:
        """A list of strings or an array of probabilities for each column, with NaN for none."""
        import numpy as np

        exact = np.asarray(predictions.probabilities, dtype=np.float64)
        scores, rows = exact.round(4), np.arange(len(exact))
        categories = self.categories(predictions)
        place = {name: position for position, name in enumerate(self._classes)}
        first = np.array([place.get(found[0], -1) if found else -1 for found in categories], dtype=np.intp)
        columns = [list(map("; ".join, categories)), np.where(first < 0, np.nan, scores[rows, first])]
        if self._top:
            classes, unclassified = np.array(self._classes, dtype=object), np.isnan(exact[:, 0])
            for order in np.argsort(-exact, axis=1, kind="stable")[:, : self._top].T:
                columns += [np.where(unclassified, "", classes[order]).tolist(), scores[rows, order]]
        else:
            columns += list(scores.T)
        columns.append(list(map("; ".join, predictions.notes)))
        return [*columns, predictions.reasons] if self._explain else columns


def _results(header: Sequence[str]) -> dict[int, re.Match[str]]:
    found = {p: match for p, name in enumerate(header) if (match := _RESULT.fullmatch(name))}
    runs = {m["suffix"] for m in found.values() if m["class"] or names.key(m["name"]) == "probability"}
    return {position: match for position, match in found.items() if match["suffix"] in runs}


def result_columns(header: Sequence[str]) -> set[int]:
    """The positions of the columns that earlier runs added."""
    return set(_results(header))


def result_classes(header: Sequence[str]) -> set[str]:
    """The classes that earlier runs gave a column each."""
    return {match["class"] for match in _results(header).values() if match["class"]}

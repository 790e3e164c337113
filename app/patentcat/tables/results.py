"""The columns that classifying adds to a table, and how they are recognised when the table comes back."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import count
from typing import TYPE_CHECKING, Any

from patentcat.tables.writers import Block, Column

if TYPE_CHECKING:
    from patentcat.predictions import Predictions
    from patentcat.tables.export import Export
    from patentcat.tables.fields import Fields
    from patentcat.tables.table import Row

NO_CATEGORY = "none of these"
"""Stands for a patent that is in no category, since an empty cell means that nobody has judged it."""
MOST_CLASS_COLUMNS = 30
_TOP_FEW = 5
_RESULT = re.compile(
    r"(?P<name>category|probability|note|reasons|choice \d+|p\((?P<class>.*?)\))(?P<suffix> \(\d+\))?",
    re.IGNORECASE | re.DOTALL,
)


def categories(predictions: "Predictions") -> list[list[str]]:
    """Each patent's categories as a table shows them; none where the model cannot say."""
    if not predictions.model.multi_label:
        return predictions.labels
    pairs = zip(predictions.label, predictions.labels, strict=True)
    return [[] if label is None else labels or [NO_CATEGORY] for label, labels in pairs]


class OwnColumns:
    """The columns of every input, those of one name shared; and, of several inputs, which a row is from."""

    def __init__(self, exports: Sequence["Export"]) -> None:
        kinds: dict[tuple[str, int], set[Any]] = {}
        for table in (export.table for export in exports):
            for key, position in _numbered(table.header).items():
                kinds.setdefault(key, set()).add(table.arrow_types[position] if table.arrow_types else None)
        self._keys, self._several = list(kinds), len(exports) > 1
        self.columns = [Column(name, arrow_type=min(k) if len(k) == 1 else None) for (name, _), k in kinds.items()]
        self.columns += [Column("source file")] * self._several

    def block(self, fields: "Fields", rows: Sequence["Row"]) -> Block:
        given, positions = list(zip(*rows, strict=True)), _numbered(fields.header)
        own = [given[positions[key]] if rows and key in positions else [None] * len(rows) for key in self._keys]
        return own + [[fields.name] * len(rows)] * self._several


def _numbered(header: Sequence[str]) -> dict[tuple[str, int], int]:
    """Each column's position, by its name and by how many columns before it have that name."""
    seen: Counter[str] = Counter()
    positions = {}
    for position, name in enumerate(header):
        positions[name, seen[name]] = position
        seen[name] += 1
    return positions


class ResultColumns:
    """The names and cells of one run's results."""

    def __init__(self, classes: Sequence[str], *, top_k: int | None = None, explain: bool = False) -> None:
        self._classes, self._explain = classes, explain
        if top_k is None and len(classes) > MOST_CLASS_COLUMNS:
            top_k = _TOP_FEW
        self._top = min(top_k or 0, len(classes))

    def header(self, own: Sequence[str]) -> list[Column]:
        """Beside columns of the same names, such as earlier results, ours are numbered: "category (2)"."""
        columns = [Column("category"), Column("probability", is_probability=True)]
        for place in range(1, self._top + 1):
            columns += [Column(f"choice {place}"), Column(f"p(choice {place})", is_probability=True)]
        if not self._top:
            columns += [Column(f"p({name})", is_probability=True) for name in self._classes]
        columns += [Column("note"), Column("reasons")] if self._explain else [Column("note")]
        taken = {name.casefold() for name in own}
        suffixes = ("" if number == 1 else f" ({number})" for number in count(1))
        suffix = next(s for s in suffixes if all((c.name + s).casefold() not in taken for c in columns))
        return [column._replace(name=column.name + suffix) for column in columns]

    def cells(self, predictions: "Predictions") -> list[Any]:
        """A list of strings, or an array of probabilities with NaN for none, for each column."""
        import numpy as np

        exact = predictions.probabilities.astype(np.float64)
        scores, rows = exact.round(4), np.arange(len(exact))
        found = categories(predictions)
        place = {name: position for position, name in enumerate(self._classes)}
        first = np.array([place[names[0]] if names else -1 for names in predictions.labels], np.intp)
        columns = [list(map("; ".join, found)), np.where(first < 0, np.nan, scores[rows, first])]
        if self._top:
            classes, unclassified = np.array(self._classes, object), np.isnan(exact[:, 0])
            for order in np.argsort(-exact, axis=1, kind="stable")[:, : self._top].T:
                columns += [np.where(unclassified, "", classes[order]).tolist(), scores[rows, order]]
        else:
            columns += list(scores.T)
        notes = [
            "; ".join(notes if names or label is None else [f"likeliest is {label}, under its threshold", *notes])
            for notes, names, label in zip(predictions.notes, found, predictions.label, strict=True)
        ]
        return [*columns, notes, predictions.reasons] if self._explain else [*columns, notes]


def _results(header: Sequence[str]) -> dict[int, re.Match[str]]:
    found = {p: match for p, name in enumerate(header) if (match := _RESULT.fullmatch(name))}
    runs = {m["suffix"] for m in found.values() if m["class"] or m["name"].lower() == "probability"}
    return {position: match for position, match in found.items() if match["suffix"] in runs}


def result_columns(header: Sequence[str]) -> set[int]:
    """The positions of the columns that earlier runs added."""
    return set(_results(header))


def result_classes(header: Sequence[str]) -> set[str]:
    """The classes that earlier runs gave a column each."""
    found = {match["class"] for match in _results(header).values() if match["class"]}
    return {name for name in found if not re.fullmatch(r"choice \d+", name)}

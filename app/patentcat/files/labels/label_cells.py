"""Which of a table's columns hold labels: one column, several in a cell, or a column a category."""

import re
from collections.abc import Sequence
from typing import Any

from patentcat.errors import InputError, column_option
from patentcat.files.columns.earlier_results import CHECKED, result_columns
from patentcat.files.columns.export import Export
from patentcat.files.columns.layout import Choices, positions, taken_by
from patentcat.files.labels import ticks
from patentcat.files.labels.label_names import Labels, is_filled, read_names
from patentcat.files.tables import names
from patentcat.files.tables.table import Row
from patentcat.patent import Patent

_TOTALS = re.compile(r"(?:(?:grand )?total|sum|count|gesamt|合计|合計|총계)\D*|", re.IGNORECASE)


def patents_rows(rows: Sequence[Row], patents: Sequence[Patent]) -> list[Row]:
    """The rows, with blanks in place of those that are no patent, such as the totals under a table."""
    return [
        [None] * len(row) if patent.is_empty and _TOTALS.fullmatch(patent.id or "") else row
        for row, patent in zip(rows, patents, strict=True)
    ]


class LabelCells:
    """Gathers the cells that may be a person's labels. How to read them shows only once a whole column is there."""

    def __init__(self, export: Export, choices: Choices, only_labels: bool) -> None:
        self._name, self._header = export.table.name, export.table.header
        given, results = choices.get("labels"), result_columns(self._header)
        self._chosen = given is not None and (not given or any(positions(self._header, n) for n in given))
        self._only_labels = only_labels and not results
        self._named = [p for p in export.layout.get("labels", []) if p not in results]
        taken = taken_by(export.layout) | results
        # A benchmark's folds are never labels, whatever their values look like.
        free = [p for p, name in enumerate(self._header) if p not in taken and names.stem(name) != "fold"]
        sample = export.sample()
        # R writes NA in every cell that has no value.
        self._blank = "NA" if any(row[p] == "NA" for row in sample for p in taken - {*self._named} - results) else None
        if not self._only_labels:
            sample = patents_rows(sample, export.fields.patents(sample))
            free = [p for p in free if ticks.mostly_ticks([row[p] for row in sample])]
        self._cells: dict[int, list[Any]] = {p: [] for p in self._named + ([] if self._chosen else free)}
        self._count = 0

    def add(self, rows: Sequence[Row]) -> None:
        self._count += len(rows)
        for position, column in self._cells.items():
            column += [None if row[position] == self._blank else row[position] for row in rows]

    def read(self) -> tuple[list[int], list[Labels]]:
        """The columns that were taken, and each row's labels."""
        filled = {p: column for p, column in self._cells.items() if any(map(is_filled, column))}
        ticked = [p for p in sorted(filled) if any(map(ticks.answer, filled[p])) and ticks.mostly_ticks(filled[p])]
        if self._chosen:
            wide = len(self._named) > 1 and len(ticked) == len(filled)
            return self._named, self._from_ticks(ticked) if wide else self._from_names(self._named)
        named, categories = [p for p in self._named if p in filled], self._categories(ticked)
        # "Relevant" beside other ticked columns is one category of several.
        if len(categories) > 1 and {*named} <= {*categories}:
            return categories, self._from_ticks(categories, [p for p in ticked if CHECKED.fullmatch(self._header[p])])
        # "Category 1" and "Category 2" go together, as do "label" and "labels".
        found = [p for p in named if names.stem(self._header[p]) == names.stem(self._header[named[0]])]
        if self._only_labels and not found and len(filled) == 1:
            found = list(filled)
        return found, self._from_names(found)

    def _categories(self, ticked: Sequence[int]) -> list[int]:
        possible = [p for p in ticked if not ticks.is_metadata(self._header[p]) and not self._ticks_all(p)]
        likely = [p for p in possible if not ticks.may_be_metadata(self._header[p])]
        return [p for p in possible if likely and likely[0] <= p <= likely[-1]]

    def _ticks_all(self, position: int) -> bool:
        """A column that ticks every one of many rows tells no patents apart."""
        return self._count >= 20 and all(ticks.tick(ticks.answer(value)) for value in self._cells[position])

    def _from_names(self, found: Sequence[int]) -> list[Labels]:
        return read_names([self._cells[position] for position in found]) if found else [None] * self._count

    def _from_ticks(self, found: Sequence[int], checked: Sequence[int] = ()) -> list[Labels]:
        labels: list[Labels] = [None] * self._count
        for position in found:
            name = self._header[position].removeprefix("'")
            for row, value in enumerate(map(ticks.answer, self._cells[position])):
                if not value:
                    continue
                if (ticked := ticks.tick(value)) is None:
                    raise InputError(
                        f"{self._name}, row {row + 1} under the header: {name!r} looks like a category, but"
                        f" holds {value!r:.40}.",
                        "Write 1 or 0, or name the labels with {}.",
                        column_option("labels"),
                    )
                earlier = labels[row] or ()
                labels[row] = (*earlier, name) if ticked and name not in earlier else earlier
        # Crosses alone, in a row that nobody has been through, are the sheet's starting values.
        for position in checked[:1]:
            for row, value in enumerate(self._cells[position]):
                if not labels[row] and not ticks.tick(ticks.answer(value)):
                    labels[row] = None
        return labels

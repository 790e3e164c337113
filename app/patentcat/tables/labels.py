"""A table's labels: one column, several in a cell, or a column a category."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from patentcat.errors import InputError
from patentcat.patent import Patent
from patentcat.tables import cells, names
from patentcat.tables.export import Batch, Export
from patentcat.tables.layout import Choices, positions
from patentcat.tables.results import NO_CATEGORY, result_classes, result_columns
from patentcat.tables.table import Row

Labels = tuple[str, ...] | None

_TICKS = ("x", "y", "yes", "true", "ja", "wahr", "oui", "vrai", "sí", "✓", "✔")
_CROSSES = ("n", "no", "false", "nein", "falsch", "non", "faux")
_MARKS = dict.fromkeys(_TICKS, True) | dict.fromkeys(_CROSSES, False)
# Vendors have yes-or-no columns and small counts of their own.
_METADATA = re.compile(
    r"^(?:has|is|num|n|no)[ _.]|^#?$|^no$|^row|^index|^unnamed|flag|famil|\bcit(?:e[ds]|ing|ations?)"
    r"|sequence|count$|number|withdrawn|grant|status|alive|litigat|opposition|数|序号",
    re.IGNORECASE,
)
_TOTALS = re.compile(r"(?:(?:grand )?total|sum|count|gesamt|合计|合計|총계)\D*|", re.IGNORECASE)
_SEPARATOR = re.compile(r"[;|\n\r；]")
_LIST_AS_TEXT = re.compile(r"""\[\s*(?:(['"]).*\1\s*)?\]""", re.DOTALL)
_QUOTED = re.compile(r"""'([^']*)'|"([^"]*)\"""")


class LabelCells:
    """Gathers the cells that may be labels. How to read them shows only once a whole column is there."""

    def __init__(self, export: Export, choices: Choices, *, only_labels: bool = False) -> None:
        self._name, self._header = export.table.name, export.table.header
        given = choices.get("labels")
        self._chosen = given is not None and (not given or any(positions(self._header, n) for n in given))
        self._only_labels = only_labels
        self._named = export.layout.get("labels", [])
        self._results = result_columns(self._header)
        taken = {position for found in export.layout.values() for position in found} | self._results
        # A benchmark's folds are never labels, whatever their values look like.
        free = [p for p, name in enumerate(self._header) if p not in taken and names.stem(name) != "fold"]
        if not only_labels:
            sample = export.sample()
            sample = _patents_rows(sample, export.fields.patents(sample))
            free = [p for p in free if _mostly_marks([row[p] for row in sample])]
        self._cells: dict[int, list[Any]] = {p: [] for p in self._named + ([] if self._chosen else free)}
        self._count = 0

    def add(self, batch: Batch) -> None:
        rows = _patents_rows(batch.rows, map(batch.patents.__getitem__, batch.owners))
        self._count += len(rows)
        for position, column in self._cells.items():
            column += [row[position] for row in rows]

    def read(self) -> tuple[list[int], list[Labels]]:
        """The columns that were taken, and each row's labels."""
        filled = {p: column for p, column in self._cells.items() if any(map(_is_filled, column))}
        marked = [p for p in sorted(filled) if _mostly_marks(filled[p])]
        if self._chosen:
            wide = len(self._named) > 1 and len(marked) == len(filled)
            return self._named, self._from_marks(marked) if wide else self._from_names(self._named)
        named = [p for p in self._named if p in filled]
        own = [p for p in named if p not in self._results]
        # "Relevant" beside other ticked columns is one category of several.
        likely = [p for p in marked if not _METADATA.search(self._header[p])]
        wide_columns = [p for p in marked if likely and likely[0] <= p <= likely[-1]]
        sources = [([p], self._from_names([p])) for p in named if p in self._results]
        if len(wide_columns) > 1 and set(own) <= set(wide_columns):
            sources.append((wide_columns, self._from_marks(wide_columns)))
        elif own:
            # "Category 1" and "Category 2" go together, as do "label" and "labels".
            best = names.stem(self._header[own[0]])
            own = [p for p in own if names.stem(self._header[p]) == best]
            sources.append((own, self._from_names(own)))
        elif self._only_labels and not sources and len(filled) == 1:
            sources.append((list(filled), self._from_names(list(filled))))
        if any(labels != sources[0][1] for _, labels in sources):
            first, *_, last = (self._header[found[0]] for found, _ in sources)
            raise InputError(
                f"{self._name} has results in {first!r} and other labels in {last!r}."
                f" Say which to use, such as --column 'labels={first}'."
            )
        return sources[0] if sources else ([], [None] * self._count)

    def _from_names(self, found: Sequence[int]) -> list[Labels]:
        columns = [self._cells[position] for position in found]
        written = {value for column in columns for value in column if type(value) is str}
        split = _split_cells(written, result_classes(self._header))
        labels: list[Labels] = []
        for values in zip(*columns, strict=True) if columns else [()] * self._count:
            given = [split[v] if type(v) is str else cells.strings(v) for v in values if _is_filled(v)]
            kept = (" ".join(name.split()) for each in given for name in each if name.casefold() != NO_CATEGORY)
            labels.append(tuple(dict.fromkeys(kept)) if given else None)
        return labels

    def _from_marks(self, found: Sequence[int]) -> list[Labels]:
        labels: list[Labels] = [None] * self._count
        for position in found:
            name = cells.plain(self._header[position])
            for row, value in enumerate(self._cells[position]):
                if not _is_filled(value):
                    continue
                ticked = _mark(cells.plain(value))
                if ticked is None:
                    raise InputError(
                        f"{self._name}, row {row + 1} under the header: {name!r} looks like a category, but"
                        f" holds {cells.plain(value)!r:.40}. Write 1 or 0, or name the labels with --column."
                    )
                earlier = labels[row] or ()
                labels[row] = (*earlier, name) if ticked and name not in earlier else earlier
        return labels


def with_labels(patent: Patent, labels: Labels) -> Patent:
    """The patent with these labels beside any that it has."""
    if labels is None:
        return patent
    return patent._replace(labels=tuple(dict.fromkeys((patent.labels or ()) + labels)))


def _is_filled(value: Any) -> bool:
    """Whether somebody gave an answer. An empty list is one, and an empty cell is not."""
    if isinstance(value, list):
        return not value or bool(cells.strings(value))
    return bool(cells.plain(value).strip("?;|, "))


@lru_cache(maxsize=1024)
def _mark(cell: str) -> bool | None:
    """Whether a cell is a tick or a cross; None if it is neither."""
    cell = unicodedata.normalize("NFKC", cell[:40]).casefold()
    try:
        return {0.0: False, 1.0: True}.get(float(cell.replace(",", ".")))
    except ValueError:
        return _MARKS.get(cell)


def _mostly_marks(column: Sequence[Any]) -> bool:
    """Whether a column is ticks and blanks, allowing for a slip of the hand. A count is not."""
    values = [cells.plain(value) for value in column if _is_filled(value)]
    others = [value for value in values if _mark(value) is None]
    if any(map(str.isdigit, others)):
        return len(others) == 1 and len(values) >= 20
    return 4 * len(others) <= len(values)


def _patents_rows(rows: Sequence[Row], patents: Iterable[Patent]) -> list[Row]:
    """The rows, with blanks in place of those that are no patent, such as the totals under a table."""
    return [
        [None] * len(row) if patent.is_empty and _TOTALS.fullmatch(patent.id or "") else row
        for row, patent in zip(rows, patents, strict=True)
    ]


def _split_cells(written: Collection[str], classes: Collection[str]) -> Mapping[str, list[str]]:
    """The names in each of a column's different cells."""
    plain = {cell: cells.plain(cell) for cell in written}
    split = {cell: _split(value, classes) for cell, value in plain.items()}
    if classes:
        # Corrected results: a comma parts names only where each part is a class.
        known = {name.casefold() for name in classes}
        return {
            cell: [part for name in found for part in _at_commas(name, known, known)] for cell, found in split.items()
        }
    if any(len(found) > 1 or plain[cell].startswith("[") for cell, found in split.items()):
        return split
    # With no other separator in the column, a comma parts names if they are also used apart from each other.
    parts = [{part.strip() for part in value.split(",")} for value in {v.casefold() for v in plain.values()}]
    shared = {part for part, times in Counter(part for each in parts for part in each).items() if times > 1}
    alone = {part for each in parts if len(each) == 1 for part in each}
    return {cell: [part for name in found for part in _at_commas(name, shared, alone)] for cell, found in split.items()}


def _split(cell: str, classes: Collection[str]) -> list[str]:
    if cell in classes:
        return [cell]
    if _LIST_AS_TEXT.fullmatch(cell):
        return [single or double for single, double in _QUOTED.findall(cell) if single or double]
    return list(filter(None, map(cells.plain, _SEPARATOR.split(cells.without_markup(cell)))))


def _at_commas(name: str, shared: Collection[str], alone: Collection[str]) -> list[str]:
    parts = [part.strip() for part in name.split(",") if part.strip()]
    folded = [part.casefold() for part in parts]
    return parts if all(part in shared for part in folded) and any(part in alone for part in folded) else [name]

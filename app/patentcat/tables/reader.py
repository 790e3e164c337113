"""The one way in: files to patents, a batch at a time for classifying or all at once with their labels."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import accumulate
from pathlib import Path

from patentcat.errors import InputError, LimitError, did_you_mean
from patentcat.patent import CODE_FIELDS, TEXT_FIELDS, Patent
from patentcat.tables import cells, names
from patentcat.tables.audit import listed, tidy
from patentcat.tables.export import Batch, Export, Task
from patentcat.tables.formats import open_tables
from patentcat.tables.joining import join_labels
from patentcat.tables.labels import LabelCells, with_labels
from patentcat.tables.layout import Layout, check_choices, positions
from patentcat.tables.limits import NO_LIMITS, Limits
from patentcat.tables.numbers import Number, row_numbers
from patentcat.tables.table import Row, T

File = str | os.PathLike[str]
Columns = Mapping[str, str | Sequence[str]]


class Reader:
    """Opens files and settles their columns. `tell` is given each thing that the user should know.

    A patent's codes are in the order of the file, except that with `main_first` a main code goes first.
    """

    def __init__(
        self,
        source: File | Sequence[File],
        *,
        labels: File | None = None,
        columns: Columns | None = None,
        main_first: bool = True,
        limits: Limits = NO_LIMITS,
        tell: Callable[[str], object] = lambda note: None,
    ) -> None:
        self.paths = [Path(file) for file in ([source] if isinstance(source, str | os.PathLike) else source)]
        if not self.paths:
            raise InputError("Give at least one file to read.")
        self._choices, self._tell = check_choices(columns), tell
        self._wanted = [name for given in self._choices.values() for name in given]
        self.paths += [] if labels is None else [Path(labels)]
        opened = [self._open(path, main_first, limits) for path in self.paths]
        self._check_wanted([export for exports in opened for export in exports])
        self._label_exports = [] if labels is None else self._usable(opened.pop(), for_labels=True)
        self.exports = [export for exports in opened for export in self._usable(exports, for_labels=False)]
        for export in self.exports:
            self._tell_columns(export, export.layout | {"labels": []})

    def batches(self) -> Iterator[tuple[Batch, float]]:
        """Every row in order with its patent, and how much of the whole is then done, from 0 to 1."""
        return self._with_shares(Export.batches)

    def tasks(self) -> Iterator[tuple[Task, float]]:
        """As `batches`, with the parsing left to whoever calls each task."""
        return self._with_shares(Export.tasks)

    def patents(self) -> list[Patent]:
        """Every patent with its labels. Slashless codes with several readings are left open."""
        notes: list[str] = []
        if self._label_exports:
            numbered = [pair for export in self.exports for pair in _numbered(export)]
            patents, notes = join_labels(numbered, self._label_rows())
        else:
            patents = [patent for export in self.exports for patent in self._with_own_labels(export)]
        patents, doubts = tidy(patents)
        for note in notes + doubts:
            self._tell(note)
        return patents

    def labelled(self) -> list[Patent]:
        """The patents that somebody has labelled."""
        patents = self.patents()
        labelled = [patent for patent in patents if patent.labels is not None]
        if not labelled:
            raise InputError(
                f"No patent has a label. {_columns(self.exports)}"
                " Name the labels with --column labels=NAME, or give them with --labels FILE."
            )
        if left_out := len(patents) - len(labelled):
            self._tell(f"Left out as unlabelled: {left_out:,} of {len(patents):,} patents.")
        return labelled

    def _open(self, path: Path, main_first: bool, limits: Limits) -> list[Export]:
        exports = [Export(table, self._choices, main_first) for table in open_tables(path, self._wanted, limits)]
        pieces = (piece for export in exports for piece in export.table.pieces())
        if limits != NO_LIMITS and any(rows > limits.rows for rows in accumulate(len(piece()) for piece in pieces)):
            raise LimitError(f"{path} has more than the limit of {limits.rows:,} rows. Split it.")
        return exports

    def _with_shares(self, read: Callable[[Export], Iterator[T]]) -> Iterator[tuple[T, float]]:
        for done, export in enumerate(self.exports):
            for item in read(export):
                yield item, (done + min(export.table.progress(), 1.0)) / len(self.exports)

    def _check_wanted(self, exports: Sequence[Export]) -> None:
        """A column that the user named must be in some table, though not in all: kinds of export mix."""
        for name in self._wanted:
            if not any(positions(export.table.header, name) for export in exports):
                offer = did_you_mean(name, (column for export in exports for column in export.table.header))
                raise InputError(f"There is no column {name!r}.{offer} {_columns(exports)}")

    def _usable(self, exports: Sequence[Export], *, for_labels: bool) -> list[Export]:
        """Those of a file's tables that list patents."""
        usable = [e for e in exports if ("id" in e.layout if for_labels else _has_patents(e, len(exports) > 1))]
        for export in usable or exports:
            _check_header(export)
        if not usable:
            missing, field = ("publication numbers", "id") if for_labels else ("text or codes", "abstract")
            raise InputError(
                f"No column is known to hold {missing}. {_columns(exports)} Name one with --column {field}=NAME."
            )
        if not any(export.has_rows for export in usable):
            raise InputError(f"{usable[0].table.name} has a header but no rows.")
        for export in exports:
            if export not in usable:
                self._tell(f"{export.table.name}: skipped, as it lists no patents.")
        return usable

    def _tell_columns(self, export: Export, layout: Layout) -> None:
        taken = [
            f"{field} = {listed((repr(export.table.header[position]) for position in found), 12)}"
            for field, found in layout.items()
            if found and field in names.FIELDS
        ]
        if taken:
            self._tell(f"{export.table.name}: {'; '.join(taken)}")

    def _with_own_labels(self, export: Export) -> list[Patent]:
        label_cells = LabelCells(export, self._choices)
        patents: list[Patent] = []
        owners: list[int] = []
        for batch in export.batches():
            label_cells.add(batch)
            patents += [batch.patents[position] for position in batch.new]
            owners += batch.ordinals
        found, labels = label_cells.read()
        self._tell_columns(export, {"labels": found})
        for owner, given in zip(owners, labels, strict=True):
            patents[owner] = with_labels(patents[owner], given)
        return patents

    def _label_rows(self) -> list[tuple[Patent, list[Number]]]:
        """Each labelled row of the separate file, with its numbers."""
        labelled = []
        for export in self._label_exports:
            label_cells = LabelCells(export, self._choices, only_labels=True)
            rows: list[tuple[Patent, Row]] = []
            for batch in export.batches():
                label_cells.add(batch)
                rows += zip(map(batch.patents.__getitem__, batch.owners), batch.rows, strict=True)
            found, labels = label_cells.read()
            self._tell_columns(export, {"id": export.layout["id"], "labels": found})
            labelled += [
                (with_labels(patent, given), row_numbers(export, row))
                for (patent, row), given in zip(rows, labels, strict=True)
                if given is not None
            ]
        if not labelled:
            raise InputError(
                f"The file of labels has none. {_columns(self._label_exports)} Name them with --column labels=NAME."
            )
        return labelled


def _numbered(export: Export) -> list[tuple[Patent, list[Number]]]:
    """Each patent, with every number that its rows give it."""
    numbered: list[tuple[Patent, list[Number]]] = []
    for batch in export.batches():
        numbered += [(batch.patents[position], []) for position in batch.new]
        for row, owner in zip(batch.rows, batch.ordinals, strict=True):
            numbered[owner][1].extend(row_numbers(export, row))
    return numbered


def _has_patents(export: Export, among_sheets: bool) -> bool:
    fields = export.layout.keys() & {*TEXT_FIELDS, *CODE_FIELDS}
    # A sheet of categories and their descriptions is a legend.
    return bool(fields - {"description"} if among_sheets and "id" not in export.layout else fields)


def _check_header(export: Export) -> None:
    """Without this, a file that has no header would lose its first patent."""
    header = export.table.header
    for position in (p for field in CODE_FIELDS for p in export.layout.get(field, ())):
        if cells.starts_with_code(header[position]):
            raise InputError(
                f"{export.table.name} has no header: its first row holds {header[position]!r:.40}."
                " Add a row that names the columns, such as id, title, abstract, cpc."
            )


def _columns(exports: Sequence[Export]) -> str:
    return " ".join(
        f"The columns of {table.name} are: {listed((f'{n!r:.60}' for n in table.header if n), 60) or 'none'}."
        for table in (export.table for export in exports[:3])
    )

"""The one way in: files to patents, a batch at a time for classifying or all at once with their labels."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from patentcat.errors import FileTooLargeError, InputError, Option, column_option, did_you_mean
from patentcat.files.columns.doubts import tell_doubts
from patentcat.files.columns.earlier_results import DECIDED_BY
from patentcat.files.columns.export import Export, RowBatch, Task
from patentcat.files.columns.layout import Layout, check_choices, positions
from patentcat.files.columns.linking import linked
from patentcat.files.formats import open_tables
from patentcat.files.labels.audit import listed, tidy
from patentcat.files.labels.corrections import USER
from patentcat.files.labels.overlay import Overlay, changed
from patentcat.files.labels.table_labels import LabelledTable, read_labelled
from patentcat.files.tables import cells, names
from patentcat.files.tables.limits import NO_LIMITS, Limits
from patentcat.files.tables.table import T
from patentcat.patent import CODE_FIELDS, TEXT_FIELDS, Patent

File = str | os.PathLike[str]
Columns = Mapping[str, str | Sequence[str]]


@runtime_checkable
class Frame(Protocol):
    """A table of pandas, polars or Arrow."""

    @property
    def columns(self) -> Any: ...


Input = File | Frame


class Reader:
    """Opens files and settles their columns. `tell` is given each thing that the user should know.

    A patent's codes are in the order of the file, except that with `main_first` a main code goes first.
    """

    def __init__(
        self,
        source: Input | Sequence[Input],
        *,
        labels: Input | None = None,
        columns: Columns | None = None,
        main_first: bool = True,
        limits: Limits = NO_LIMITS,
        tell: Callable[[str], object] = lambda note: None,
    ) -> None:
        inputs = [source] if isinstance(source, str | os.PathLike | Frame) else list(source)
        if not inputs:
            raise InputError("Give at least one file to read.")
        self._choices, self._tell = check_choices(columns), tell
        self._wanted = [name for given in self._choices.values() for name in given]
        inputs += [] if labels is None else [labels]
        self.paths = [Path(given) for given in inputs if not isinstance(given, Frame)]
        self._names = ["the table" if isinstance(given, Frame) else str(given) for given in inputs]
        opened = [self._open(given, main_first, limits) for given in inputs]
        self._check_wanted([export for exports in opened for export in exports])
        # A list of numbers and labels may also stand among the exports.
        lists = [at for at, exports in enumerate(opened) if at and is_label_list(exports)]
        lists = sorted({*lists, *([len(opened) - 1] if labels is not None else [])})
        self._files = [
            (self._usable(exports, for_labels=at in lists), at in lists) for at, exports in enumerate(opened)
        ]
        tables = [export for exports, is_list in self._files if not is_list for export in exports]
        self._guesses = 0
        for export in tables:
            self._tell_columns(export, export.layout | {"labels": []})
            tell_doubts(export, tell)
        joined = linked(tables, self._choices, tell)
        self.exports = list(joined.values())
        self._files = [
            (exports if is_list else [joined[export] for export in exports if export in joined], is_list)
            for exports, is_list in self._files
        ]

    def batches(self, *, details: bool = False) -> Iterator[tuple[RowBatch, float]]:
        """Every row in order with its patent, and how much of the whole is then done, from 0 to 1."""
        return self._with_shares(lambda export: export.batches(details=details))

    def tasks(self) -> Iterator[tuple[Task, float]]:
        """As `batches`, with the parsing left to whoever calls each task."""
        return self._with_shares(Export.tasks)

    def patents(self) -> list[Patent]:
        """Every patent with its labels. Slashless codes with several readings are left open."""
        overlay, self._guesses = Overlay(), 0
        for name, (exports, is_list) in zip(self._names, self._files, strict=True):
            tables = [self.table(export, only_labels=is_list) for export in exports]
            entries = [entry for table in tables for entry in table.entries]
            if is_list and not any(table.guesses for table in tables) and all(e.patent.labels is None for e in entries):
                raise InputError(
                    f"The file of labels has none. {_columns(exports)}", "Name them with {}.", column_option("labels")
                )
            (overlay.add_labels if is_list else overlay.add_patents)(name, entries)
        patents, doubts = tidy([entry.patent for entry in overlay.entries])
        for note in overlay.notes + doubts:
            self._tell(note)
        return patents

    def table(self, export: Export, *, only_labels: bool = False) -> LabelledTable:
        """One table's patents in order, with the labels that it gives them."""
        table = read_labelled(export, self._choices, only_labels=only_labels)
        self._tell_columns(export, {"id": export.layout["id"] if only_labels else [], "labels": table.columns})
        for note in changed(f"{export.table.name}, in its corrected results,", table.overruled):
            self._tell(note)
        if table.guesses:
            self._guesses += table.guesses
            self._tell(f"{export.table.name}: left out {table.guesses:,} of a model's guesses, which nobody checked.")
        return table

    def labelled(self, *, with_pool: bool = False) -> list[Patent]:
        """The patents that somebody has labelled; `with_pool`, the unlabelled ones too."""
        patents = self.patents()
        labelled = [patent for patent in patents if patent.labels is not None]
        if not labelled and self._guesses:
            raise InputError(
                f"No patent has a label: the {self._guesses:,} categories are a model's guesses. Correct the wrong"
                f" ones, and write {USER!r} under {DECIDED_BY!r} beside those that you have found right."
            )
        if not labelled:
            raise InputError(
                f"No patent has a label. {_columns(self.exports)}",
                "Name the labels with {}, or give them with {}.",
                column_option("labels"),
                Option("labels", "FILE"),
            )
        if with_pool:
            return patents
        if left_out := len(patents) - len(labelled):
            self._tell(f"Left out as unlabelled: {left_out:,} of {len(patents):,} patents.")
        return labelled

    def _open(self, given: Input, main_first: bool, limits: Limits) -> list[Export]:
        if isinstance(given, Frame):
            from patentcat.files.formats.frames import frame_table

            return [Export(frame_table(given), self._choices, main_first)]
        path = Path(given)
        exports = [Export(table, self._choices, main_first) for table in open_tables(path, self._wanted, limits)]
        pieces = (piece for export in exports for piece in export.table.pieces())
        if limits != NO_LIMITS and any(rows > limits.rows for rows in accumulate(len(piece()) for piece in pieces)):
            raise FileTooLargeError(f"{path} has more than the limit of {limits.rows:,} rows.", "Split it.")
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
                f"No column is known to hold {missing}. {_columns(exports)}", "Name one with {}.", column_option(field)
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


def is_label_list(exports: Sequence[Export]) -> bool:
    """Whether a file has publication numbers and labels, and no patents."""
    listing = any({"id", "labels"} <= export.layout.keys() for export in exports)
    return listing and not any(_has_patents(export, len(exports) > 1) for export in exports)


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

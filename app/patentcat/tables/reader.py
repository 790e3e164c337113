"""The one way in: files to patents, a batch at a time for classifying or all at once with their labels."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from patentcat.errors import InputError, did_you_mean
from patentcat.patent import CODE_FIELDS, TEXT_FIELDS, Patent
from patentcat.tables import audit, cells
from patentcat.tables.export import Batch, Export
from patentcat.tables.formats import open_tables
from patentcat.tables.labels import LabelCells, Labels
from patentcat.tables.layout import Choices, check_choices, positions
from patentcat.tables.numbers import Number, NumberIndex, row_numbers

File = str | os.PathLike[str]
Columns = Mapping[str, str | Sequence[str]]


class Reader:
    """Opens files and settles their columns. `notes` gathers what the user should be told."""

    def __init__(
        self, source: File | Sequence[File], *, labels: File | None = None, columns: Columns | None = None
    ) -> None:
        self.paths = [Path(file) for file in ([source] if isinstance(source, str | os.PathLike) else source)]
        self.notes: list[str] = []
        self._choices = check_choices(columns)
        self.exports = [export for path in self.paths for export in self._open(path, for_labels=False)]
        self._label_exports = [] if labels is None else self._open(Path(labels), for_labels=True)
        if labels is not None:
            self.paths.append(Path(labels))
        if not self.exports:
            raise InputError("Give at least one file to read.")
        _check_found(self._choices, self.exports + self._label_exports)
        for export in self.exports:
            self._note_columns(export, {f: found for f, found in export.layout.items() if f != "labels"})

    def batches(self) -> Iterator[tuple[Batch, float]]:
        """Every row in order with its patent, and how much of the whole is then done, from 0 to 1."""
        for done, export in enumerate(self.exports):
            for batch in export.batches():
                yield batch, (done + min(export.table.progress(), 1.0)) / len(self.exports)

    def patents(self) -> list[Patent]:
        """Every patent with its labels. Slashless codes with several readings are left open."""
        patents: list[Patent] = []
        numbers: list[list[Number]] = []
        for export in self.exports:
            self._gather(export, patents, numbers)
        if self._label_exports:
            patents = self._joined(patents, numbers)
        patents, notes = audit.tidy(patents)
        self.notes += notes
        return patents

    def labelled(self) -> list[Patent]:
        """The patents that somebody has labelled."""
        patents = self.patents()
        labelled = [patent for patent in patents if patent.labels is not None]
        if not labelled:
            raise InputError(
                f"No patent in {audit.listed(export.table.name for export in self.exports)} has a label."
                f" {_columns(self.exports[0])} Name the labels with --column labels=NAME or --labels FILE."
            )
        if left_out := len(patents) - len(labelled):
            self.notes.append(f"Left out as unlabelled: {left_out:,} of {len(patents):,} patents.")
        return labelled

    def _open(self, path: Path, *, for_labels: bool) -> list[Export]:
        wanted = [name for given in self._choices.values() for name in given]
        exports = [Export(table, self._choices) for table in open_tables(path, wanted)]
        if for_labels:
            usable = [export for export in exports if "id" in export.layout]
        else:
            usable = [export for export in exports if _has_patents(export, among_others=len(exports) > 1)]
        if not usable:
            missing, field = ("publication numbers", "id") if for_labels else ("text or codes", "abstract")
            raise InputError(
                f"{path} has no column that is known to hold {missing}."
                f" {' '.join(map(_columns, exports))} Name one with --column {field}=NAME."
            )
        for export in usable:
            if headless := [
                name for name in export.table.header if "/" in "".join(cells.codes(name).symbols)
            ]:
                if not set(export.layout) - {*CODE_FIELDS, *self._choices}:
                    raise InputError(
                        f"{export.table.name} has no header: its first row holds {headless[0]!r:.40}."
                        " Add a row that names the columns, such as id, title, abstract, cpc."
                    )
        if not any(export.sample for export in usable):
            raise InputError(f"{path} has a header but no rows.")
        self.notes += [
            f"{e.table.name}: skipped, as it lists no patents." for e in exports if e not in usable
        ]
        return usable

    def _note_columns(self, export: Export, layout: Mapping[str, Sequence[int]]) -> None:
        header = export.table.header
        taken = [
            f"{field} = {audit.listed((repr(header[position]) for position in found), 12)}"
            for field, found in layout.items()
            if found and field != "country"
        ]
        if taken:
            self.notes.append(f"{export.table.name}: {'; '.join(taken)}")

    def _gather(self, export: Export, patents: list[Patent], numbers: list[list[Number]]) -> None:
        """Add a table's patents, with their own labels, or else with the numbers by which to join labels."""
        label_cells = LabelCells(export, chosen=self._is_chosen(export))
        owners: list[int] = []
        places: dict[str | None, int] = {}
        for batch in export.batches():
            new, spots = set(batch.new), []
            for position, patent in enumerate(batch.patents):
                if position in new:
                    places.setdefault(patent.id, len(patents))
                    patents.append(patent)
                    numbers.append([])
                spots.append(len(patents) - 1 if position in new else places[patent.id])
            if self._label_exports:
                for row, owner in zip(batch.rows, batch.owners, strict=True):
                    numbers[spots[owner]] += row_numbers(export, row)
            else:
                owners += [spots[owner] for owner in batch.owners]
                label_cells.add(batch.rows)
        if not self._label_exports:
            found, labels = label_cells.read()
            self._note_columns(export, {"labels": found})
            for owner, given in zip(owners, labels, strict=True):
                patents[owner] = _with_labels(patents[owner], given)

    def _is_chosen(self, export: Export) -> bool:
        given = self._choices.get("labels")
        return given is not None and (
            not given or any(positions(export.table.header, name) for name in given)
        )

    def _joined(self, patents: Sequence[Patent], numbers: Sequence[Sequence[Number]]) -> list[Patent]:
        """The patents with the labels, and the families, that the separate file gives them."""
        entries = [entry for export in self._label_exports for entry in self._label_rows(export)]
        if not entries:
            export = self._label_exports[0]
            raise InputError(
                f"{export.table.name} has no labels. {_columns(export)} Name them with --column labels=NAME."
            )
        index = NumberIndex([entry_numbers for _, entry_numbers in entries])
        joined, matched, several = [], set(), []
        for patent, own in zip(patents, numbers, strict=True):
            rows = index.find(own)
            matched.update(rows)
            for row in rows:
                patent = _with_labels(patent, entries[row][0].labels)
                patent = patent._replace(family=patent.family or entries[row][0].family)
            if len({entries[row][0].labels for row in rows}) > 1:
                several.append(str(patent.id))
            joined.append(patent)
        unmatched = [str(entry.id) for row, (entry, _) in enumerate(entries) if row not in matched]
        if not matched:
            raise InputError(
                f"No label matched a patent. The labels are for {audit.listed(unmatched, 3)}, and the patents"
                f" are {audit.listed((p.id or '(no id)' for p in patents), 3)}."
                " Name the column of publication numbers with --column id=NAME."
            )
        if unmatched:
            self.notes.append(
                f"Labels that matched no patent ({len(unmatched):,}): {audit.listed(unmatched, 10)}."
            )
        if several:
            self.notes.append(audit.SEVERAL_ROWS.format(audit.listed(several)))
        return joined

    def _label_rows(self, export: Export) -> list[tuple[Patent, list[Number]]]:
        label_cells = LabelCells(export, chosen=self._is_chosen(export), only_labels=True)
        entries = []
        for batch in export.batches():
            label_cells.add(batch.rows)
            pairs = zip(batch.rows, batch.owners, strict=True)
            entries += [(batch.patents[owner], row_numbers(export, row)) for row, owner in pairs]
        found, labels = label_cells.read()
        self._note_columns(export, {"id": export.layout["id"], "labels": found})
        return [
            (patent._replace(labels=given), numbers)
            for (patent, numbers), given in zip(entries, labels, strict=True)
            if given is not None
        ]


def _with_labels(patent: Patent, labels: Labels) -> Patent:
    return (
        patent
        if labels is None
        else patent._replace(labels=tuple(dict.fromkeys((patent.labels or ()) + labels)))
    )


def _has_patents(export: Export, *, among_others: bool) -> bool:
    fields = export.layout.keys() & {*TEXT_FIELDS, *CODE_FIELDS}
    # A sheet of categories and their descriptions is a legend.
    return bool(fields - {"description"} if among_others and "id" not in export.layout else fields)


def _columns(export: Export) -> str:
    found = audit.listed((f"{name!r:.60}" for name in export.table.header if name), 60)
    return f"The columns of {export.table.name} are: {found or 'none'}."


def _check_found(choices: Choices, exports: Sequence[Export]) -> None:
    """A column that the user named must be in some table, though not in all: exports of several kinds mix."""
    for name in (name for given in choices.values() for name in given):
        if not any(positions(export.table.header, name) for export in exports):
            offer = did_you_mean(name, (column for export in exports for column in export.table.header))
            raise InputError(f"There is no column {name!r}.{offer} {' '.join(map(_columns, exports[:3]))}")

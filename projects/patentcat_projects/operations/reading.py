"""What a file that is dropped on a project holds: patents, labels for its patents, or its workbook with corrections."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from patentcat.errors import InputError
from patentcat.files.columns.export import Export
from patentcat.files.columns.layout import CHOOSABLE, check_choices
from patentcat.files.formats import open_tables
from patentcat.files.labels.audit import listed, tidy
from patentcat.files.labels.corrections import decisions_in
from patentcat.files.labels.overlay import Overlay
from patentcat.files.labels.table_labels import read_labelled
from patentcat.files.reader import Reader, is_label_list
from patentcat.files.tables import cells
from patentcat.files.tables.limits import Limits
from patentcat.files.tables.table import Table
from patentcat_projects.schemas.projects import ExportPreview, TablePreview
from patentcat_projects.store.database import transaction
from patentcat_projects.store.snapshot import Labels, Snapshot
from patentcat_projects.store.state import State, read_state

Choices = dict[str, list[str]]
_ROWS_SHOWN, _CHARACTERS_SHOWN, _TABLES_SHOWN = 5, 200, 20


class GivenLabels(NamedTuple):
    labels: Labels
    repeated: bool
    """Whether a table of our results only repeats it."""
    pick: str = ""


class Upload(NamedTuple):
    patents: int
    places: list[list[int]]
    """For each table of patents, their numbers in the project. Empty if the file brings only labels."""
    labels: dict[int, GivenLabels]
    notes: list[str]


def key_column(state: State) -> str:
    """The column by which a project knows the rows of its workbook, whatever the exports' columns were."""
    return f"key {state.token}"


def read_upload(path: Path, columns: Choices, limits: Limits, view: Snapshot, overlay: Overlay) -> Upload:
    """`overlay` has the project's patents without their labels, and gains the file's."""
    notes, places, choices = list[str](), list[list[int]](), check_choices(columns)
    tables = open_tables(path, [name for given in choices.values() for name in given], limits)
    if ours := [table for table in tables if key_column(view.state) in table.header]:
        return _corrections(ours, view)
    exports = [Export(table, choices, True) for table in tables]
    if overlay.entries and is_label_list(exports):
        entries = [e for x in exports if "id" in x.layout for e in read_labelled(x, choices, only_labels=True).entries]
        overlay.add_labels(path.name, entries)
        count = len(entries)
    else:
        reader = Reader(path, columns=columns, limits=limits, tell=notes.append)
        parts = [reader.table(export).entries for export in reader.exports]
        found = iter(overlay.add_patents(path.name, [entry for part in parts for entry in part]))
        places = [[next(found) for _ in part] for part in parts]
        count = len({number for table in places for number in table})
    labelled = {number: entry for number, entry in enumerate(overlay.entries) if entry.patent.labels is not None}
    tidied, doubts = tidy([entry.patent for entry in labelled.values()])
    given = {
        number: GivenLabels(patent.labels or (), entry.repeated, str(patent.picked or ""))
        for (number, entry), patent in zip(labelled.items(), tidied, strict=True)
    }
    notes = [note.replace(str(path), path.name) for note in notes + overlay.notes + doubts]
    return Upload(count, places, given, notes)


def preview(folder: Path, path: Path, columns: Choices, limits: Limits) -> ExportPreview:
    with transaction(folder) as database:
        state = read_state(database)
    choices = check_choices(columns)
    tables = open_tables(path, [name for given in choices.values() for name in given], limits)
    exports, problem = [Export(table, choices, True) for table in tables], None
    if not (is_label_list(exports) or any(key_column(state) in table.header for table in tables)):
        try:
            Reader(path, columns=columns, limits=limits)
        except InputError as error:
            problem = error.cause.replace(str(path), path.name)
    shown = [_preview(export, export.table.name.replace(str(path), path.name)) for export in exports[:_TABLES_SHOWN]]
    return ExportPreview(tables=shown, fields=list(CHOOSABLE), problem=problem)


def _preview(export: Export, name: str) -> TablePreview:
    header, found = export.table.header, export.layout | export.details.columns()
    return TablePreview(
        name=name,
        header=header,
        columns={field: [header[at] for at in found[field]] for field in CHOOSABLE if found.get(field)},
        rows=[[cells.shown(cell)[:_CHARACTERS_SHOWN] for cell in row] for row in export.sample()[:_ROWS_SHOWN]],
    )


def _corrections(tables: Sequence[Table], view: Snapshot) -> Upload:
    """Only the rows that a person changed or marked. The workbook may be older than the project's labels."""
    given, seen, unknown = dict[int, GivenLabels](), set[str](), list[str]()
    numbers = {id_: number for number, id_ in enumerate(view.index.ids)}
    for table in tables:
        rows, at = list(table.rows()), table.header.index(key_column(view.state))
        decisions = decisions_in(table.header, rows)
        if rows and not any(decision.guessed or decision.labels is not None for decision in decisions):
            raise InputError("The workbook gives no patent a category. Are its last columns still there?")
        for row, decision in zip(rows, decisions, strict=True):
            seen.add(id_ := cells.shown(row[at]).removeprefix("#"))
            if decision.labels is None or decision.repeated:
                continue
            if (number := numbers.get(id_)) is None:
                unknown.append(repr(id_[:40]))
            else:  # A patent on several rows has the labels of them all.
                earlier = given[number].labels if number in given else ()
                given[number] = GivenLabels(tuple(dict.fromkeys(earlier + decision.labels)), False)
    notes = [f"Labels for patents that the project lacks ({len(unknown):,}): {listed(unknown)}."] if unknown else []
    return Upload(len(seen), [], given, notes)

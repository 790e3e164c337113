"""The sorted workbook: the exports' rows, with the columns that `patentcat classify` adds."""

from collections.abc import Iterator
from pathlib import Path
from typing import IO

from patentcat.errors import ConflictError
from patentcat.files.input_columns import InputColumns
from patentcat.files.labels.corrections import Decision
from patentcat.files.labels.label_names import NO_CATEGORY
from patentcat.files.reader import Reader
from patentcat.files.tables.limits import NO_LIMITS
from patentcat.files.writers import Block, Column, write_table
from patentcat.model.result_columns import ResultColumns
from patentcat_projects.operations.reading import key_column
from patentcat_projects.store.drafts import draft_model
from patentcat_projects.store.patents import read_exports, read_places
from patentcat_projects.store.shelf import exports_lock
from patentcat_projects.store.snapshot import snapshot


def write_workbook(folder: Path, stream: IO[bytes]) -> None:
    """A patent that came in several exports has the rows of the first."""
    with exports_lock(folder):
        with snapshot(folder) as view:
            stored, places, patents = read_exports(view.database), read_places(view.database), view.patents()
        if not (model := draft_model(view)):
            raise ConflictError("The patents are not sorted yet. Name the categories, and wait for the first sort.")
        readers = {n: Reader(folder / x.stored_as, columns=x.columns, limits=NO_LIMITS) for n, x in stored.items()}
        tables = [(n, table, at) for n in readers for table, at in zip(readers[n].exports, places[n], strict=False)]
        inputs, results = InputColumns([table for _, table, _ in tables]), ResultColumns(model)
        # The column of categories holds the exports' labels, corrected. Beside it, theirs would be read back instead.
        older = {
            table.table.header[at]
            for n, table, _ in tables
            for at in (readers[n].table(table).columns if stored[n].labels else ())
        }
        kept = [at for at, column in enumerate(inputs.columns) if column.name not in older]
        columns = [*(inputs.columns[at] for at in kept), Column(key_column(view.state))]
        category, *others = results.header(columns)
        choices = (*view.state.names, NO_CATEGORY)

        def blocks() -> Iterator[Block]:
            for export, table, numbers in tables:
                for batch in table.batches():
                    if max(batch.ordinals) >= len(numbers):
                        raise ConflictError(f"{stored[export].file} no longer reads as it did. Add it again.")
                    rows = [at for at, n in enumerate(batch.ordinals) if view.index.exports[numbers[n]] == export]
                    if not (owners := [numbers[batch.ordinals[at]] for at in rows]):
                        continue
                    fields = batch.fields._replace(name=stored[export].file)
                    given = inputs.block(fields, [batch.rows[at] for at in rows])
                    # Marked as repeated, a label that comes back untouched does not undo a later one.
                    decisions = [Decision(view.labels.get(number), repeated=True) for number in owners]
                    found = results.cells(model.predict([patents[n] for n in owners]), range(len(rows)), decisions)
                    yield [*(given[at] for at in kept), [f"#{view.index.ids[n]}" for n in owners], *found]

        write_table("sorted.xlsx", stream, [*columns, category._replace(choices=choices), *others], blocks())

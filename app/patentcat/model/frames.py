"""Classifying pandas, polars and Arrow tables, whose columns are matched as a file's are."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from patentcat.files.columns.earlier_results import result_columns
from patentcat.files.columns.export import RowBatch
from patentcat.files.formats.frames import frame_table, with_columns
from patentcat.files.reader import Columns, Reader
from patentcat.files.writers import Column
from patentcat.model.result_columns import ResultColumns, row_decisions
from patentcat.patent import Patent
from patentcat.system.memory import collector_paused, reuse_memory

if TYPE_CHECKING:
    from patentcat.model.model import Model


def frame_patents(frame: Any, columns: Columns | None) -> list[Patent]:
    """Each row's patent. Rows that hold one of its codes each give the same one."""
    return [batch.patents[owner] for batch in _batches(frame, columns) for owner in batch.owners]


@collector_paused()
def annotated(
    model: "Model",
    frame: Any,
    columns: Columns | None,
    top_k: int | None,
    explain: bool,
    thresholds: Mapping[str, float] | None,
) -> Any:
    batches, results = _batches(frame, columns), ResultColumns(model, top_k=top_k, explain=explain)
    header = batches[0].fields.header if batches else frame_table(frame).header
    patents = [batch.patents[owner] for batch in batches for owner in batch.owners]
    decisions = [decision for batch in batches for decision in row_decisions(model, batch)]
    cells = results.cells(
        model.predict(patents, explain=explain, thresholds=thresholds), range(len(patents)), decisions
    )
    earlier = result_columns(header)
    added = results.header([Column(name) for position, name in enumerate(header) if position not in earlier])
    return with_columns(frame, earlier, {column.name: values for column, values in zip(added, cells, strict=True)})


def _batches(frame: Any, columns: Columns | None) -> list[RowBatch]:
    reuse_memory()
    empty = getattr(frame, "shape", (1,))[0] == 0
    return [] if empty else [batch for batch, _ in Reader(frame, columns=columns).batches()]

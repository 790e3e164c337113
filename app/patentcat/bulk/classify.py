"""Classifies what a reader reads, a batch at a time, and writes the rows back with their categories."""

import io
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from patentcat.bulk.processes import in_order
from patentcat.bulk.summary import EXAMPLES, Summary, examples
from patentcat.files.columns.export import RowBatch, Task
from patentcat.files.input_columns import InputColumns
from patentcat.files.labels.corrections import Decision
from patentcat.files.reader import Reader
from patentcat.files.replacing import check_results
from patentcat.files.writers import TABLE_FORMATS, Column, check_output, table_format, whole_file, write_lines
from patentcat.model.result_columns import ResultColumns, row_decisions
from patentcat.patent import Patent

if TYPE_CHECKING:
    from patentcat.model.model import Model
    from patentcat.model.predictions import Predictions

OUTPUT_FORMATS = (*TABLE_FORMATS, ".jsonl")


class StatusColumn(NamedTuple):
    """A word about each patent. It goes before the results, in place of any input column of its name."""

    name: str
    of: Callable[[Patent], str]


def classify_patents(
    reader: Reader,
    model: "Model",
    output: Path | None = None,
    *,
    top_k: int | None = None,
    explain: bool = False,
    breakdown: bool = True,
    thresholds: Mapping[str, float] | None = None,
    status: StatusColumn | None = None,
    workers: int | None = 1,
    progress: Callable[[int, float], None] = lambda patents, share: None,
) -> Summary:
    """Classify every patent, and write `output` in the format that its name ends in.

    The output is the same for any number of `workers`, which are processes; None is one a core. `progress` is
    told how many patents are done, and what share of the input that is. A `status` fills one more column.
    """
    if output:
        check_output(output, reader.paths, OUTPUT_FORMATS)
        check_results(output, reader)
    added = [status.name] if status else []
    inputs, results = InputColumns(reader.exports, without=added), ResultColumns(model, top_k=top_k, explain=explain)
    columns = [*inputs.columns, *map(Column, added), *results.header(inputs.columns)]
    job = _Job(model, output, inputs, results, columns, top_k, explain, breakdown, thresholds, status)
    summary = Summary()
    # An encoder keeps all cores busy by itself, in far less memory than a copy of it for each.
    workers = 1 if any(view.slow for view in model.ensemble.views) else workers

    def encoded() -> Iterator[Any]:
        tasks = ((task, share, len(summary.examples) < EXAMPLES) for task, share in reader.tasks())
        with closing(in_order(job, tasks, workers)) as done:
            for block, part, share in done:
                summary.add(part)
                if block is not None:
                    yield block
                progress(summary.patents, share)

    if output is None:
        list(encoded())
        return summary
    with whole_file(output) as stream:
        if job.as_lines:
            stream.writelines(encoded())
        else:
            summary.notes += table_format(output).write(stream, columns, encoded())
    return summary


@dataclass(frozen=True)
class _Job:
    """What is done with each batch, in whichever process."""

    model: "Model"
    output: Path | None
    inputs: InputColumns
    results: ResultColumns
    columns: list[Column]
    top_k: int | None
    explain: bool
    breakdown: bool
    thresholds: Mapping[str, float] | None
    status: StatusColumn | None

    @property
    def as_lines(self) -> bool:
        return self.output is not None and self.output.suffix.lower() == ".jsonl"

    def __call__(self, task: Task, share: float, wants_examples: bool) -> tuple[Any, Summary, float]:
        batch = task()
        if not batch.rows:
            return None, Summary(), share
        predictions = self.model.predict(
            batch.patents,
            breakdown=self.breakdown and self.as_lines,
            explain=self.explain and self.output is not None,
            thresholds=self.thresholds,
        )
        decisions = [] if self.as_lines else row_decisions(self.model, batch)
        pairs = zip(batch.owners, decisions, strict=False)
        summary = Summary.of(predictions, batch.new, {at: d.labels for at, d in pairs if d.labels is not None})
        if self.output:
            return self._encoded(self.output, batch, predictions, decisions), summary, share
        if wants_examples and (first := [batch.patents[position] for position in batch.new[:EXAMPLES]]):
            summary.examples = examples(self.model.predict(first, explain=self.explain, thresholds=self.thresholds))
        return None, summary, share

    def _encoded(self, output: Path, batch: RowBatch, predictions: "Predictions", decisions: list[Decision]) -> Any:
        if self.as_lines:
            lines, records = io.BytesIO(), predictions.results(self.top_k)
            if status := self.status:
                records = [r | {status.name: status.of(p)} for r, p in zip(records, batch.patents, strict=True)]
            write_lines(lines, map(records.__getitem__, batch.new))
            return lines.getvalue()
        results = self.results.cells(predictions, batch.owners, decisions)
        if status := self.status:
            results.insert(0, [status.of(batch.patents[owner]) for owner in batch.owners])
        return table_format(output).encode(self.columns, [*self.inputs.block(batch.fields, batch.rows), *results])

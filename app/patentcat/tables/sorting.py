"""Classifies what a reader reads, a batch at a time, and writes the rows back with their categories."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from patentcat.patent import Patent
from patentcat.tables.export import Batch, Export
from patentcat.tables.reader import Reader
from patentcat.tables.results import ResultColumns, categories
from patentcat.tables.writers import (
    TABLE_FORMATS,
    Block,
    Column,
    check_output,
    table_writer,
    whole_file,
    write_lines,
)

if TYPE_CHECKING:
    from patentcat.model import Model
    from patentcat.predictions import Predictions

OUTPUT_FORMATS = (*TABLE_FORMATS, ".jsonl")
_EXAMPLES = 10


class Example(NamedTuple):
    patent: Patent
    category: str
    probability: float
    note: str
    reasons: str


@dataclass
class Summary:
    """What a run came to. A patent counts once, however many rows it has."""

    patents: int = 0
    unclassified: int = 0
    with_notes: int = 0
    counts: Counter[str] = field(default_factory=Counter)
    examples: list[Example] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add(self, predictions: "Predictions", new: Sequence[int]) -> None:
        found = categories(predictions)
        self.patents += len(new)
        self.unclassified += sum(not found[position] for position in new)
        self.with_notes += sum(bool(predictions.patents[position].warnings) for position in new)
        self.counts.update(name for position in new for name in found[position])
        if wanted := new[: _EXAMPLES - len(self.examples)]:
            columns = ResultColumns(predictions.model.classes, top_k=1, explain=True)
            category, probability, *_, note, reasons = columns.cells(predictions)
            self.examples += [
                Example(predictions.patents[p], category[p], probability[p], note[p], reasons[p]) for p in wanted
            ]


def sort_patents(
    reader: Reader,
    model: "Model",
    output: Path | None = None,
    *,
    top_k: int | None = None,
    explain: bool = False,
    breakdown: bool = True,
    thresholds: Mapping[str, float] | None = None,
    progress: Callable[[int, float], None] = lambda patents, share: None,
) -> Summary:
    """Classify every patent, and write `output` in the format that its name ends in.

    `progress` is told how many patents are done, and what share of the input that is.
    """
    summary = Summary()
    as_lines = output is not None and output.suffix.lower() == ".jsonl"

    def classified() -> Iterator[tuple[Batch, "Predictions"]]:
        for batch, share in reader.batches():
            explained = explain and (output is not None or not summary.examples)
            predictions = model.predict(
                batch.patents, breakdown=breakdown and as_lines, explain=explained, thresholds=thresholds
            )
            summary.add(predictions, batch.new)
            yield batch, predictions
            progress(summary.patents, share)

    if output is None:
        for _ in classified():
            pass
        return summary
    check_output(output, reader.paths, OUTPUT_FORMATS)
    with whole_file(output) as stream:
        if as_lines:
            for batch, predictions in classified():
                write_lines(stream, map(predictions.results(top_k).__getitem__, batch.new))
        else:
            table = _ResultTable(reader.exports, ResultColumns(model.classes, top_k=top_k, explain=explain))
            blocks = (table.block(batch, predictions) for batch, predictions in classified())
            summary.notes += table_writer(output)(stream, table.columns, blocks)
    return summary


class _ResultTable:
    """The columns of every input, those of one name shared; which input a row is from; then the results."""

    def __init__(self, exports: Sequence[Export], results: ResultColumns) -> None:
        self._results, self._several = results, len(exports) > 1
        self._positions = {export: _numbered(export.table.header) for export in exports}
        kinds: dict[tuple[str, int], set[Any]] = {}
        for export, positions in self._positions.items():
            types = export.table.arrow_types
            for key, position in positions.items():
                kinds.setdefault(key, set()).add(types[position] if types else None)
        self._own = list(kinds)
        own = [Column(name, arrow_type=min(k) if len(k) == 1 else None) for (name, _), k in kinds.items()]
        own += [Column("source file")] * self._several
        self.columns = own + results.header([column.name for column in own])

    def block(self, batch: Batch, predictions: "Predictions") -> Block:
        given, positions = list(zip(*batch.rows, strict=True)), self._positions[batch.export]
        own: list[Sequence[Any]] = [
            given[positions[key]] if key in positions else [None] * len(batch.rows) for key in self._own
        ]
        own += [[batch.export.table.name] * len(batch.rows)] * self._several
        results = self._results.cells(predictions)
        if len(batch.patents) < len(batch.rows):
            results = [[column[owner] for owner in batch.owners] for column in results]
        return own + results


def _numbered(header: Sequence[str]) -> dict[tuple[str, int], int]:
    """Each column's position, by its name and by how many columns before it have that name."""
    seen: Counter[str] = Counter()
    positions = {}
    for position, name in enumerate(header):
        positions[name, seen[name]] = position
        seen[name] += 1
    return positions

"""An uploaded export, classified: as a list for the page, and as a workbook with the user's corrections."""

import io
import os
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import msgspec

from patentcat.errors import InputError
from patentcat.files import Reader
from patentcat.files.columns.export import RowBatch
from patentcat.files.input_columns import InputColumns
from patentcat.files.labels.corrections import Decision
from patentcat.files.labels.label_names import NO_CATEGORY, label_key
from patentcat.files.tables.limits import Limits
from patentcat.files.writers import Block, write_table
from patentcat.model.model import Model
from patentcat.model.predictions import Predictions
from patentcat.model.result_columns import ResultColumns
from patentcat.patent import CODE_FIELDS, TEXT_FIELDS
from patentcat.publications import Number

Labels = list[str] | None


class ReviewedUpload:
    """`count` is given each batch of predictions of the listing."""

    def __init__(
        self, path: Path, columns: Mapping[str, str], limits: Limits, model: Model, count: Callable[[Predictions], None]
    ) -> None:
        self._folder, self._model, self._count, self._notes = f"{path.parent}{os.sep}", model, count, list[str]()
        self._reader = Reader(path, columns=columns, limits=limits, tell=self._notes.append)
        self._tables = [self._reader.table(export) for export in self._reader.exports]
        patents = [entry.patent for table in self._tables for entry in table.entries]
        spelled = {label_key(name): name for name in model.classes}
        self._labels: list[Labels] = [
            None if labels is None else list(dict.fromkeys(spelled.setdefault(label_key(x), x) for x in labels))
            for patent, trained in zip(patents, model.training_labels(patents), strict=True)
            for labels in [trained if patent.labels is None else patent.labels]
        ]

    def listing(self) -> bytes:
        """JSON in the shape `Uploaded`."""
        model, patents = self._model, list[dict[str, Any]]()
        for batch, _ in self._batches():
            found = model.predict(batch.patents)
            self._count(found)
            sure, off_topic = found.confidence.round(4).tolist(), found.off_topic.tolist()
            patents += [
                {
                    "id": patent.id,
                    "serial": Number.of(patent.id or "").serial,
                    **{name: getattr(patent, name) for name in (*TEXT_FIELDS, *CODE_FIELDS)},
                    "labels": None if found.label[at] is None else found.labels[at],
                    "probability": sure[at],
                    "off_topic": off_topic[at],
                    "checked": self._labels[place],
                    "note": "; ".join(found.notes[at]),
                }
                for place, at in enumerate(batch.new, len(patents))
                for patent in [found.patents[at]]
            ]
        about = {"model": {"name": model.name, "version": model.version}, "multi_label": model.multi_label}
        notes = [note.replace(self._folder, "") for note in self._notes]
        return msgspec.json.encode({**about, "classes": model.classes, "notes": notes, "patents": patents})

    def workbook(self, corrections: Mapping[int, Labels], only_checked: bool) -> bytes:
        """The file's own columns, then the results with the user's labels in place of the model's."""
        inputs, results = InputColumns(self._reader.exports), ResultColumns(self._model)
        # The results now hold the file's labels, so their columns are kept under names that are not read.
        pairs = zip(self._reader.exports, self._tables, strict=True)
        older = {export.table.header[at] for export, table in pairs for at in table.columns}
        kept = [
            column._replace(name=("earlier " if column.name in older else "") + column.name)
            for column in inputs.columns
        ]
        category, *others = results.header(kept)
        added = sorted({name for labels in corrections.values() for name in labels or ()} - {*self._model.classes})
        choices = (*self._model.classes, *added, *[NO_CATEGORY] * self._model.multi_label)
        columns = [*kept, category._replace(choices=choices), *others]
        stream = io.BytesIO()
        write_table("labelled.xlsx", stream, columns, self._blocks(inputs, results, corrections, only_checked))
        return stream.getvalue()

    def _blocks(
        self, inputs: InputColumns, results: ResultColumns, corrections: Mapping[int, Labels], only_checked: bool
    ) -> Iterator[Block]:
        patents = written = 0
        for batch, before in self._batches():
            patents += len(batch.new)
            checked = [corrections.get(before + at, self._labels[before + at]) for at in batch.ordinals]
            if not (rows := [at for at, labels in enumerate(checked) if labels is not None or not only_checked]):
                continue
            written += len(rows)
            found = self._model.predict([batch.patents[batch.owners[at]] for at in rows])
            decisions = [Decision(None if (labels := checked[at]) is None else tuple(labels)) for at in rows]
            fields = batch.fields._replace(name=batch.fields.name.removeprefix(self._folder))
            given = inputs.block(fields, [batch.rows[at] for at in rows])
            yield [*given, *results.cells(found, range(len(rows)), decisions)]
        if (last := max(corrections, default=-1)) >= patents:
            raise InputError(f"There is a correction for position {last:,}, but the file has {patents:,} patents.")
        if not written:
            raise InputError("No patent is checked yet. Correct or confirm some, or ask for all the rows.")

    def _batches(self) -> Iterator[tuple[RowBatch, int]]:
        """Each batch, with the number of patents in the tables before its own."""
        done = 0
        for export in self._reader.exports:
            before = done
            for batch in export.batches(details=False):
                done += len(batch.new)
                yield batch, before

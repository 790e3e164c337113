"""An uploaded export, classified: as a list for the page, and as a workbook with the user's corrections."""

import io
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from patentcat.errors import InputError
from patentcat.model import Model
from patentcat.predictions import Predictions
from patentcat.service.analyst.shapes import EXCERPT
from patentcat.tables import Reader, cells
from patentcat.tables.export import Batch
from patentcat.tables.limits import Limits
from patentcat.tables.results import NO_CATEGORY, OwnColumns, ResultColumns, result_columns
from patentcat.tables.writers import Block, Column, write_table

Labels = list[str] | None
_DECIDED_BY, _USER, _MODEL = "decided by", "user", "model"


class Review:
    """`count` is given each batch of predictions of the listing."""

    def __init__(
        self, path: Path, columns: Mapping[str, str], limits: Limits, model: Model, count: Callable[[Predictions], None]
    ) -> None:
        self._folder, self._model, self._count, self._notes = f"{path.parent}{os.sep}", model, count, list[str]()
        self._reader = Reader(path, columns=columns, limits=limits, tell=self._notes.append)
        self._classes = {name.casefold(): name for name in model.classes}

    def listing(self) -> bytes:
        """JSON in the shape `Uploaded`."""
        model, patents = self._model, []
        for batch, _ in self._batches():
            found, checked = model.predict(batch.patents), self._own_labels(batch)
            self._count(found)
            # With no label, what counts is how sure the model is that even its likeliest class is wrong.
            least = np.where(found.chosen, found.probabilities, 1).min(axis=1)
            sure = np.where(found.chosen.any(axis=1), least, 1 - found.probabilities.max(axis=1)).round(4).tolist()
            patents += [
                {
                    "id": patent.id,
                    "title": patent.title[:EXCERPT],
                    "abstract": patent.abstract[:EXCERPT],
                    "labels": None if found.label[at] is None else found.labels[at],
                    "probability": sure[at],
                    "checked": checked[at],
                    "note": "; ".join(found.notes[at]),
                }
                for at in batch.new
                for patent in [found.patents[at]]
            ]
        about = {"model": {"name": model.name, "version": model.version}, "multi_label": model.multi_label}
        notes = [note.replace(self._folder, "") for note in self._notes]
        return msgspec.json.encode({**about, "classes": model.classes, "notes": notes, "patents": patents})

    def workbook(self, corrections: Mapping[int, Labels], only_checked: bool) -> bytes:
        """The file's own columns, then the results with the user's labels in place of the model's."""
        own, results = OwnColumns(self._reader.exports), ResultColumns(self._model.classes)
        header = [column.name for column in own.columns]
        # `train` must find one column of labels, so older ones are kept under other names.
        older = {e.table.header[at] for e in self._reader.exports for at in e.layout.get("labels", ())}
        older |= {_DECIDED_BY, *(header[at] for at in result_columns(header))}
        kept = [column._replace(name="earlier " * (column.name in older) + column.name) for column in own.columns]
        category, *others = results.header([column.name for column in kept])
        added = sorted({name for labels in corrections.values() for name in labels or ()} - {*self._model.classes})
        choices = (*self._model.classes, *added, *[NO_CATEGORY] * self._model.multi_label)
        columns = [*kept, category._replace(choices=choices), Column(_DECIDED_BY), *others]
        stream = io.BytesIO()
        write_table("labelled.xlsx", stream, columns, self._blocks(own, results, corrections, only_checked))
        return stream.getvalue()

    def _blocks(
        self, own: OwnColumns, results: ResultColumns, corrections: Mapping[int, Labels], only_checked: bool
    ) -> Iterator[Block]:
        patents = written = 0
        for batch, before in self._batches():
            patents, from_file = patents + len(batch.new), self._own_labels(batch)
            pairs = zip(batch.ordinals, batch.owners, strict=True)
            checked = [corrections.get(before + ordinal, from_file[owner]) for ordinal, owner in pairs]
            if not (rows := [at for at, labels in enumerate(checked) if labels is not None or not only_checked]):
                continue
            written += len(rows)
            found = self._model.predict([batch.patents[batch.owners[at]] for at in rows])
            category, probability, *others = results.cells(found)
            for place, labels in enumerate(checked[at] for at in rows):
                if labels is not None and labels != found.labels[place]:
                    probability[place] = np.nan
                if labels is not None:
                    category[place] = "; ".join(labels) or NO_CATEGORY
            fields = batch.fields._replace(name=batch.fields.name.removeprefix(self._folder))
            decided = [_MODEL if checked[at] is None else _USER for at in rows]
            yield [*own.block(fields, [batch.rows[at] for at in rows]), category, decided, probability, *others]
        if (last := max(corrections, default=-1)) >= patents:
            raise InputError(f"There is a correction for position {last:,}, but the file has {patents:,} patents.")
        if not written:
            raise InputError("No patent is checked yet. Correct or confirm some, or ask for all the rows.")

    def _batches(self) -> Iterator[tuple[Batch, int]]:
        """Each batch, with the number of patents in the tables before its own."""
        done = 0
        for export in self._reader.exports:
            before = done
            for batch in export.batches():
                done += len(batch.new)
                yield batch, before

    def _own_labels(self, batch: Batch) -> list[Labels]:
        """For each patent, the labels that a person gave it in the file: so a downloaded workbook can be resumed."""
        header, labels = batch.fields.header, list[Labels]([None] * len(batch.patents))
        by = header.index(_DECIDED_BY) if _DECIDED_BY in header else None
        guesses = result_columns(header) if by is None else ()
        columns = [at for at in batch.fields.layout.get("labels", ()) if at not in guesses][:1]
        given = [
            (owner, names)
            for row, owner in zip(batch.rows, batch.owners, strict=True)
            for column in columns
            if (by is None or row[by] == _USER) and (names := _names(row[column]))
        ]
        # A vendor's own "Category" is nobody's label. It is told apart by names that the model mostly lacks.
        known = sum(names[0].casefold() in self._classes for _, names in given)
        for owner, names in given if by is not None or 2 * known >= len(given) else ():
            spelled = (self._classes.get(name.casefold(), name) for name in names if name.casefold() != NO_CATEGORY)
            labels[owner] = list(dict.fromkeys([*(labels[owner] or ()), *spelled]))
        return labels


def _names(cell: Any) -> Sequence[str]:
    return [name.strip() for entry in cells.strings(cell) for name in entry.split(";") if name.strip()]

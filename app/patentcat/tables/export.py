"""A table with its layout: rows in, patents out, a batch at a time."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, islice
from typing import Any, NamedTuple

from patentcat.patent import CODE_FIELDS, TEXT_FIELDS, Patent
from patentcat.tables import cells
from patentcat.tables.layout import Choices, choose_layout
from patentcat.tables.table import Row, Table
from patentcat.taxonomy.symbols import Codes

_SAMPLE_ROWS = 200
_BATCH_ROWS = 4096
_BATCH_CHARACTERS = 8_000_000


class Batch(NamedTuple):
    """Consecutive rows, and the patents that they make up. The patents have no labels."""

    export: "Export"
    rows: list[Row]
    patents: list[Patent]
    owners: Sequence[int]
    """For each row, its patent's position in `patents`."""
    ordinals: Sequence[int]
    """For each row, its patent's position among all the different patents of the table."""
    new: Sequence[int]
    """The positions in `patents` of those that no earlier row belonged to."""


class Export:
    def __init__(self, table: Table, choices: Choices) -> None:
        self.table = table
        self.sample = list(islice(table.rows(), _SAMPLE_ROWS))
        self.layout = choose_layout(table.header, self.sample, choices)
        characters = sum(len(cells.shown(cell)) + 10 for row in self.sample for cell in row)
        self._batch_rows = min(_BATCH_ROWS, 1 + _BATCH_CHARACTERS * len(self.sample) // (characters + 1))

    def batches(self) -> Iterator[Batch]:
        if self._has_one_code_a_row():
            yield from self._merged_batches()
            return
        done = 0
        for rows in self._chunks():
            each = range(len(rows))
            yield Batch(self, rows, self._patents(rows), each, range(done, done + len(rows)), each)
            done += len(rows)

    def _chunks(self) -> Iterator[list[Row]]:
        rows = self.table.rows()
        return iter(lambda: list(islice(rows, self._batch_rows)), [])

    def _patents(self, rows: Sequence[Row]) -> list[Patent]:
        ids, families = (self._first(field, cells.identifier, rows) for field in ("id", "family"))
        texts = (self._first(field, cells.text, rows) for field in TEXT_FIELDS)
        cpcs, ipcs = (self._codes(field, rows) for field in CODE_FIELDS)
        return [
            Patent(id_ or None, title, abstract, claims, description, cpc, ipc, None, family or None, bad + more)
            for id_, family, title, abstract, claims, description, (cpc, bad), (ipc, more) in zip(
                ids, families, *texts, cpcs, ipcs, strict=True
            )
        ]

    def _first(self, field: str, read: Callable[[Any], str], rows: Sequence[Row]) -> list[str]:
        """The field's best column, filled in from the next where empty. Texts of one name are joined."""
        if field not in self.layout:
            return [""] * len(rows)
        best, *others = self.layout[field]
        values = [read(row[best]) for row in rows]
        for position in others:
            if field in TEXT_FIELDS and self.table.header[position] == self.table.header[best]:
                pairs = zip(values, (read(row[position]) for row in rows), strict=True)
                values = ["\n".join(filter(None, dict.fromkeys(pair))) for pair in pairs]
            else:
                values = [value or read(row[position]) for value, row in zip(values, rows, strict=True)]
        return values

    def _codes(self, field: str, rows: Sequence[Row]) -> list[Codes]:
        found = self.layout.get(field, [])
        if not found:
            return [Codes(())] * len(rows)
        if len(found) == 1:
            return [cells.codes(row[found[0]]) for row in rows]
        return [cells.codes([cell for p in found for cell in cells.strings(row[p])]) for row in rows]

    def _has_one_code_a_row(self) -> bool:
        values = [row[p] for field in CODE_FIELDS for p in self.layout.get(field, ()) for row in self.sample]
        single = all(not isinstance(v, list) and len(cells.codes(v).symbols) <= 1 for v in values)
        return "id" in self.layout and bool(values) and single

    def _merged_batches(self) -> Iterator[Batch]:
        scattered = self._scattered()
        first_seen: dict[str | None, int] = {}
        runs, done = self._runs(), 0
        while True:
            rows: list[Row] = []
            patents: list[Patent] = []
            owners, ordinals, new = [], [], []
            for run, patent in runs:
                whole = merge(scattered[patent.id], patent) if patent.id in scattered else None
                ordinal = first_seen.setdefault(patent.id, done) if whole else done
                if ordinal == done:
                    new.append(len(patents))
                    done += 1
                rows += run
                owners += [len(patents)] * len(run)
                ordinals += [ordinal] * len(run)
                patents.append(whole or patent)
                if len(rows) >= self._batch_rows:
                    break
            if not rows:
                return
            yield Batch(self, rows, patents, owners, ordinals, new)

    def _runs(self) -> Iterator[tuple[list[Row], Patent]]:
        """Each run of rows that are one patent, with that patent."""
        run: list[Row] = []
        current = Patent()
        for rows in self._chunks():
            for row, patent in zip(rows, self._patents(rows), strict=True):
                if patent.id and patent.id == current.id and (merged := merge(current, patent)):
                    run.append(row)
                    current = merged
                    continue
                if run:
                    yield run, current
                run, current = [row], patent
        if run:
            yield run, current

    def _scattered(self) -> dict[str | None, Patent]:
        """The patents whose rows do not stand together, merged. Only these are ever held in memory."""
        import numpy as np

        ids = (id_ for rows in self._chunks() for id_ in self._first("id", cells.identifier, rows))
        runs = np.fromiter((hash(id_) for id_, _ in groupby(ids) if id_), np.int64)
        runs.sort()
        repeated = set(runs[1:][runs[1:] == runs[:-1]].tolist())
        whole: dict[str | None, Patent] = {}
        for rows in self._chunks() if repeated else ():
            for patent in self._patents(rows):
                if patent.id and hash(patent.id) in repeated:
                    first = whole.setdefault(patent.id, patent)
                    whole[patent.id] = merge(first, patent) or first
        return whole


def merge(first: Patent, second: Patent) -> Patent | None:
    """Two records with one id as one patent, or None if their texts show them to be different patents."""
    texts = [(getattr(first, field), getattr(second, field)) for field in TEXT_FIELDS]
    if any(one and other and one != other for one, other in texts):
        return None
    title, abstract, claims, description = (one or other for one, other in texts)
    return Patent(
        first.id,
        title,
        abstract,
        claims,
        description,
        _union(first.cpc, second.cpc),
        _union(first.ipc, second.ipc),
        first.labels if second.labels is None else _union(first.labels or (), second.labels),
        first.family or second.family,
        _union(first.warnings, second.warnings),
    )


def _union(first: tuple[str, ...], second: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(first + second))

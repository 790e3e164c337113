"""A table with its layout: rows in, patents out, a batch at a time."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import islice
from typing import NamedTuple

from patentcat.errors import LimitError
from patentcat.files.columns import claims, contents
from patentcat.files.columns.details import Details
from patentcat.files.columns.fields import Fields
from patentcat.files.columns.layout import Choices, choose_layout
from patentcat.files.columns.merging import merge, runs, scattered
from patentcat.files.tables import cells
from patentcat.files.tables.limits import MOST_COLUMNS
from patentcat.files.tables.table import Piece, Row, Table
from patentcat.patent import CODE_FIELDS, Patent

_SAMPLE_ROWS = 200


class RowBatch(NamedTuple):
    """Consecutive rows, and the patents that they make up. The patents have no labels."""

    fields: Fields
    rows: list[Row]
    patents: list[Patent]
    owners: Sequence[int]
    """For each row, its patent's position in `patents`."""
    new: Sequence[int]
    """The positions in `patents` of those that no earlier row belonged to."""
    ordinals: Sequence[int] = ()
    """For each row, its patent's position among all the different patents of the table. Tasks may omit it."""


Task = Callable[[], RowBatch]
"""Gives a batch. Like a piece, it can be sent to another process."""


class Export:
    def __init__(self, table: Table, choices: Choices, main_first: bool) -> None:
        if len(table.header) > MOST_COLUMNS:
            raise LimitError(f"{table.name} has {len(table.header):,} columns, and the limit is {MOST_COLUMNS:,}.")
        self.table, self._choices = table, choices
        sample = self.sample()
        self.layout = choose_layout(table.header, sample, choices, main_first)
        widths = {field: contents.code_width(sample, self.layout.get(field, ())) for field in CODE_FIELDS}
        self.fields = Fields(table.name, table.header, self.layout, main_first, widths)
        self.has_rows = bool(sample)
        self._may_merge = self.fields.by_claim or self._has_one_code_a_row(sample)

    def sample(self) -> list[Row]:
        return list(islice(self.table.rows(), _SAMPLE_ROWS))

    @cached_property
    def details(self) -> Details:
        return Details.find(self.table.header, self.sample(), self.layout, self._choices)

    def tasks(self, *, details: bool = False) -> Iterator[Task]:
        """Classifying needs no `details`: the patents' dates, applicants, countries and links."""
        fields = self.fields._replace(details=self.details) if details else self.fields
        apart = scattered(self.table, fields) if self._may_merge else None
        if apart is None:
            return (partial(_row_by_row, fields, piece) for piece in self.table.pieces())
        return (partial(RowBatch, *batch) for batch in self._merged(fields, apart))

    def batches(self, *, details: bool = True) -> Iterator[RowBatch]:
        done = 0
        for task in self.tasks(details=details):
            batch = task()
            if batch.rows:
                yield batch._replace(ordinals=batch.ordinals or range(done, done + len(batch.rows)))
            done += len(batch.rows)

    def _has_one_code_a_row(self, sample: list[Row]) -> bool:
        """Whether no cell has several codes, or else some id comes again with other codes."""
        values = [row[p] for field in CODE_FIELDS for p in self.layout.get(field, ()) for row in sample]
        if "id" not in self.layout or not values:
            return False
        if all(not isinstance(v, list) and len(cells.codes(v).symbols) <= 1 for v in values):
            return True
        coded = {(patent.id, patent.cpc, patent.ipc) for patent in self.fields.patents(sample) if patent.id}
        return len(coded) > len({id_ for id_, *_ in coded})

    def _merged(self, fields: Fields, apart: dict[str | None, Patent]) -> Iterator[RowBatch]:
        first_seen: dict[str | None, int] = {}
        done, by_claim = 0, self.fields.by_claim
        for piece in self.table.pieces():
            rows = piece()
            patents: list[Patent] = []
            owners, ordinals, new = [], [], []
            for length, patent in runs(rows, fields):
                # A patent whose rows stand apart has all its claims already.
                rest = patent._replace(claims="") if by_claim else patent
                whole = merge(apart[patent.id], rest) if patent.id in apart else None
                ordinal = first_seen.setdefault(patent.id, done) if whole else done
                if ordinal == done:
                    new.append(len(patents))
                    done += 1
                owners += [len(patents)] * length
                ordinals += [ordinal] * length
                kept = whole or patent
                patents.append(kept._replace(claims=claims.in_order(kept.claims)) if by_claim else kept)
            yield RowBatch(fields, rows, patents, owners, new, ordinals)


def _row_by_row(fields: Fields, piece: Piece) -> RowBatch:
    rows = piece()
    return RowBatch(fields, rows, fields.patents(rows), range(len(rows)), range(len(rows)))

"""Rows to patents, by a table's layout."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from patentcat.patent import CODE_FIELDS, TEXT_FIELDS, Patent
from patentcat.tables import cells
from patentcat.tables.layout import Layout
from patentcat.tables.limits import LONGEST_CELL, MOST_CODES, LimitError
from patentcat.tables.table import Row
from patentcat.taxonomy.symbols import Codes

TOO_MANY_CODES = f"only the first {MOST_CODES:,} codes were read"


class Fields(NamedTuple):
    """All that another process needs to know of a table."""

    name: str
    header: list[str]
    layout: Layout

    def patents(self, rows: Sequence[Row]) -> list[Patent]:
        """A patent for each row, without labels."""
        families = self._first("family", cells.identifier, rows)
        texts = (self._first(field, cells.text, rows) for field in TEXT_FIELDS)
        cpcs, ipcs = (self._codes(field, rows) for field in CODE_FIELDS)
        return [
            Patent(id_ or None, title, abstract, claims, description, cpc, ipc, None, family or None, bad + more)
            for id_, family, title, abstract, claims, description, (cpc, bad), (ipc, more) in zip(
                self.ids(rows), families, *texts, cpcs, ipcs, strict=True
            )
        ]

    def ids(self, rows: Sequence[Row]) -> list[str]:
        return self._first("id", cells.identifier, rows)

    def _column(self, position: int, rows: Sequence[Row]) -> list[Any]:
        column = [row[position] for row in rows]
        if max((len(cell) for cell in column if type(cell) is str), default=0) > LONGEST_CELL:
            raise LimitError(
                f"{self.name}: a cell under {self.header[position]!r} is past the limit of {LONGEST_CELL:,} characters."
            )
        return column

    def _first(self, field: str, read: Callable[[Any], str], rows: Sequence[Row]) -> list[str]:
        """The field's best column, filled in from the next where empty. Texts of one name are joined."""
        if field not in self.layout:
            return [""] * len(rows)
        best, *others = self.layout[field]
        values = list(map(read, self._column(best, rows)))
        for position in others:
            pairs = zip(values, self._column(position, rows), strict=True)
            if field in TEXT_FIELDS and self.header[position] == self.header[best]:
                values = ["\n".join(filter(None, dict.fromkeys((value, read(cell))))) for value, cell in pairs]
            else:
                values = [value or read(cell) for value, cell in pairs]
        return values

    def _codes(self, field: str, rows: Sequence[Row]) -> list[Codes]:
        columns = [self._column(position, rows) for position in self.layout.get(field, ())]
        if not columns:
            return [Codes(())] * len(rows)
        if len(columns) == 1:
            found = map(cells.codes, columns[0])
        else:
            found = map(
                cells.codes, ([s for cell in row for s in cells.strings(cell)] for row in zip(*columns, strict=True))
            )
        return [
            codes if len(codes[0]) <= MOST_CODES else Codes(codes[0][:MOST_CODES], (*codes[1], TOO_MANY_CODES))
            for codes in found
        ]

"""Rows to patents, by a table's layout. The work goes column by column, which is faster."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import repeat
from operator import add, itemgetter, length_hint
from typing import Any, NamedTuple

from patentcat.errors import LimitError
from patentcat.files.columns.details import Details
from patentcat.files.columns.layout import Layout
from patentcat.files.tables import cells, names
from patentcat.files.tables.limits import LONGEST_CELL, MOST_CODES
from patentcat.files.tables.table import Row
from patentcat.patent import CODE_FIELDS, TEXT_FIELDS, Patent
from patentcat.publications import is_identifier
from patentcat.taxonomy.symbols import Codes, few

TOO_MANY_CODES = f"only the first {MOST_CODES:,} codes were read"
# A description's headings are its own, and show where its summary is.
_TEXT_READERS = dict.fromkeys(TEXT_FIELDS, cells.text) | {"description": partial(cells.text, headings=True)}
_SYMBOLS, _WARNINGS = itemgetter(0), itemgetter(1)
_as_patent = partial(tuple.__new__, Patent)


class Fields(NamedTuple):
    """All that another process needs to know of a table."""

    name: str
    header: list[str]
    layout: Layout
    main_first: bool
    widths: dict[str, int]
    """For each field of codes, the digits to which it pads main groups, or 0."""
    details: Details | None = None
    """Where dates, applicants and the like are wanted."""

    @property
    def by_claim(self) -> bool:
        """Whether each row holds one claim."""
        return "claim position" in self.layout

    def patents(self, rows: Sequence[Row]) -> list[Patent]:
        """A patent for each row, without labels."""
        families = [family or None for family in self._first("family", _family, rows)]
        texts = (self._first(field, _TEXT_READERS[field], rows) for field in TEXT_FIELDS)
        cpc, ipc = (self._codes(field, rows) for field in CODE_FIELDS)
        warnings = [some and few(some) for some in map(add, map(_WARNINGS, cpc), map(_WARNINGS, ipc))]
        columns = self.ids(rows), *texts, map(_SYMBOLS, cpc), map(_SYMBOLS, ipc), repeat(None), families, warnings
        # By position, since this runs for every row classified: these are the first fields, which never move.
        patents = list(map(_as_patent, zip(*columns, *map(repeat, Patent()[len(columns) :]), strict=False)))
        if details := self.details:
            return [patent._replace(**details.read(row, patent.id)) for patent, row in zip(patents, rows, strict=True)]
        return patents

    def ids(self, rows: Sequence[Row]) -> list[str | None]:
        ids = self._first("id", cells.identifier, rows)
        if {"id", "country"} <= self.layout.keys() and names.is_publication_number(self.header[self.layout["id"][0]]):
            ids = list(map(cells.with_country, ids, self._column(self.layout["country"][0], rows)))
        return [id_ or None for id_ in ids]

    def mains(self, rows: Sequence[Row]) -> list[list[str]]:
        """For each row, the fields whose main code it holds: that in the position F, or number 0."""
        marks = [(field, p) for field in CODE_FIELDS for p in self.layout.get(f"{field} position", ())[:1]]
        return [[f for f, p in marks if self.main_first and cells.whole(row[p]) in ("F", "0")] for row in rows]

    def _column(self, position: int, rows: Sequence[Row]) -> list[Any]:
        column = list(map(itemgetter(position), rows))
        if max(map(length_hint, column), default=0) > LONGEST_CELL:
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
        if self.layout[field] == self.layout.get("code parts"):
            columns = [list(map(cells.code_of_parts, *columns))]
        values = columns[0] if len(columns) == 1 else map(list, zip(*columns, strict=True))
        found = map(cells.codes, values, repeat(self.main_first), repeat(self.widths[field]))
        return [codes if len(codes.symbols) <= MOST_CODES else _cut(codes) for codes in found]


def _family(value: Any) -> str:
    family = cells.identifier(value)
    return family if is_identifier(family) else ""


def _cut(codes: Codes) -> Codes:
    return Codes(codes.symbols[:MOST_CODES], (TOO_MANY_CODES, *codes.warnings))

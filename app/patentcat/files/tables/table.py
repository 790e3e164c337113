"""A table: what every file format is read as."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from patentcat.files.tables import cells, names

T = TypeVar("T")
Row = Sequence[Any]
Piece = Callable[[], list[Row]]
"""Gives some consecutive rows. It can be pickled, so that another process does the parsing."""
HEADER_ROWS = 50
"""How far down a header is looked for."""
PIECE_ROWS, PIECE_SIZE = 1024, 2_000_000
LONG_CELLS, CONTINUED = "Long cells", " [continued: Long cells #{}]"
"""The sheet on which a cell too long for Excel goes on, and how that cell ends."""


class Link(str):
    """A cell's text, with the address that it leads to."""

    target: str


@dataclass
class Table:
    name: str
    header: list[str]
    pieces: Callable[[], Iterator[Piece]]
    """Starts a pass over the rows under the header. Each is as long as the header, and none is empty."""
    progress: Callable[[], float]
    """How much of the current pass is done, from 0 to 1."""
    arrow_types: list[Any] = field(default_factory=list)
    """The columns' types, where the file is Parquet."""
    title: str = ""
    """What stands above the header."""
    tell: Callable[[str], object] = lambda note: None
    """Is given each doubt about the file that arises during a pass."""

    def rows(self) -> Iterator[Row]:
        return (row for piece in self.pieces() for row in piece())


def portions(items: Iterable[T], size: Callable[[T], int]) -> Iterator[list[T]]:
    """Consecutive items, as many at a time as make a piece."""
    portion: list[T] = []
    total = 0
    for item in items:
        portion.append(item)
        total += size(item)
        if total >= PIECE_SIZE or len(portion) == PIECE_ROWS:
            yield portion
            portion, total = [], 0
    if portion:
        yield portion


def pieces_of(rows: Iterable[Row]) -> Iterator[Piece]:
    """Rows that are already parsed, as pieces."""
    return (partial(list, some) for some in portions(rows, lambda row: sum(len(c) for c in row if type(c) is str)))


def find_header(rows: Sequence[Sequence[str]], wanted: Collection[str]) -> tuple[int, int]:
    """The header's position among a file's first rows, and how many fields it names.

    The header is the first row that names most fields. With no known name, it is the first full-width row.
    """
    keys = {names.key(name) for name in wanted}
    filled = [[cell for cell in row if cell.strip()] for row in rows]
    widest = max(map(len, filled))
    scores = [_fields_named(row, keys) for row in filled]
    # A line such as "Title: my search" above a wide table is not that table's header.
    scores = [0 if score == 1 and 2 * len(row) < widest else score for score, row in zip(scores, filled, strict=True)]
    if best := max(scores):
        tied = [position for position, score in enumerate(scores) if score == best]
        return max(tied, key=lambda position: len(filled[position])), best
    return next(position for position, row in enumerate(filled) if 3 * len(row) > 2 * widest or not widest), 0


def _fields_named(row: Sequence[str], keys: Collection[str]) -> int:
    short = [cell for cell in row if len(cell) < 100]
    fields = {field for cell in short for field in names.FIELDS if names.rank(cell, field) is not None}
    return len(fields) + (sum(names.key(cell) in keys for cell in short) if keys else 0)


def is_blank(row: Row) -> bool:
    return row.count("") == len(row) or not any(cells.shown(cell).strip() for cell in row)

"""A table: what every file format is read as."""

import gzip
import zlib
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, cast

from patentcat.errors import InputError
from patentcat.tables import cells, names

Row = Sequence[Any]
HEADER_ROWS = 50
"""How far down a header is looked for."""


@dataclass
class Table:
    name: str
    header: list[str]
    rows: Callable[[], Iterator[Row]]
    """Starts a pass over the rows under the header. Each is as long as the header, and none is empty."""
    progress: Callable[[], float]
    """How much of the current pass is done, from 0 to 1."""
    arrow_types: list[Any] = field(default_factory=list)
    """The columns' types, where the file is Parquet."""


class Source:
    """A file, gzipped or not, that knows how much of it has been read."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = str(path)
        self.gzipped = path.suffix.lower() == ".gz"
        self.suffix = (path.with_suffix("") if self.gzipped else path).suffix.lower()
        self._raw: IO[bytes] | None = None

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with self.path.open("rb") as self._raw:
            try:
                yield cast(IO[bytes], gzip.GzipFile(fileobj=self._raw)) if self.gzipped else self._raw
            except (EOFError, gzip.BadGzipFile, zlib.error) as error:
                raise InputError(f"{self.name} is cut off or is not gzipped: {error}.") from None

    def progress(self) -> float:
        if self._raw is None or self._raw.closed:
            return 1.0
        return self._raw.tell() / max(self.path.stat().st_size, 1)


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
    return not any(cells.shown(cell).strip() for cell in row)

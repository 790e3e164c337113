"""CSV and TSV."""

import csv
import io
from collections.abc import Collection, Iterator
from contextlib import closing
from itertools import islice

from patentcat.errors import InputError
from patentcat.tables.formats.text import lines
from patentcat.tables.table import HEADER_ROWS, Source, Table, find_header, is_blank

LONGEST_CELL = 20_000_000
_HEAD = 200_000


def tables(source: Source, wanted: Collection[str]) -> list[Table]:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_CELL))
    read_lines = lines(source)
    head = ""
    with closing(read_lines()) as first_lines:
        for line in islice(first_lines, 20 * HEADER_ROWS):
            head += line[:_HEAD]
            if len(head) > _HEAD:
                break
    if not head.strip():
        raise InputError(f"{source.name} is empty.")
    _, delimiter, header, skipped = max((_try(head, d, wanted) for d in "\t,;|"), key=lambda trial: trial[0])
    spaced = len(header) > 1 and all(name.startswith(" ") for name in header[1:])
    header = [name.strip() for name in header]

    def rows() -> Iterator[list[str]]:
        return _rows(source.name, read_lines(), delimiter, spaced, header, skipped)

    return [Table(source.name, header, rows, source.progress)]


def _try(head: str, delimiter: str, wanted: Collection[str]) -> tuple[tuple[int, ...], str, list[str], int]:
    """How well a delimiter reads the first lines, and the header and its last line that it gives."""
    reader = csv.reader(io.StringIO(head, newline=""), delimiter=delimiter)
    rows, ends = zip(*((row, reader.line_num) for row in islice(reader, HEADER_ROWS)), strict=True)
    position, named = find_header(rows, wanted)
    width = len(rows[position])
    even = sum(len(row) == width for row in rows[position:])
    return (named, width > 1, even, width), delimiter, rows[position], ends[position]


def _rows(
    name: str, source: Iterator[str], delimiter: str, spaced: bool, header: list[str], skipped: int
) -> Iterator[list[str]]:
    line = ""

    def remembered() -> Iterator[str]:
        nonlocal line
        for line in islice(source, skipped, None):  # noqa: UP028
            yield line

    reader = csv.reader(remembered(), delimiter=delimiter, skipinitialspace=spaced, strict=True)
    width = len(header)
    while True:
        start = reader.line_num + 1
        try:
            row = next(reader, None)
        except csv.Error:
            # A file that quotes nothing may still begin a cell with a quotation: "Smart" pump.
            row = line.rstrip("\r\n").split(delimiter)
            if reader.line_num != start or len(row) != width or any(cell.count('"') % 2 for cell in row):
                raise InputError(
                    f"{name}, line {skipped + start}: a quote in this row is never closed, or the file is cut"
                    ' off. Close the quote, and write any quote inside a cell twice ("").'
                ) from None
        if row is None:
            return
        if not row or (not row[0].strip() and is_blank(row)) or row == header:
            continue
        if len(row) != width:
            counts = f"{name}, line {skipped + start}: this row has {len(row)} cells and the header {width}."
            if not is_blank(row[width:]):
                raise InputError(f"{counts} Put quotes around any cell that holds {delimiter!r}.")
            if any(header[len(row) :]) and not line.endswith(("\n", "\r")):
                raise InputError(f"{counts} The file seems cut off: export it again, or end the line.")
            row = row[:width] + [""] * (width - len(row))
        yield row

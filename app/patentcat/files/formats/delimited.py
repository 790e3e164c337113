"""CSV and TSV. Tagged text, which has the same names of files, is handed on."""

import io
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import closing
from functools import partial
from importlib.util import find_spec, module_from_spec
from itertools import islice
from typing import Any, NamedTuple

from patentcat.errors import DamagedFileError, InputError
from patentcat.files.formats import quotes, tagged
from patentcat.files.formats.text import lines
from patentcat.files.tables.limits import LONGEST_CELL
from patentcat.files.tables.source import Source
from patentcat.files.tables.table import HEADER_ROWS, Piece, Row, Table, find_header, is_blank, portions

_HEAD = 200_000
_FENCE = ["```"]
"""What ends a table that was copied out of Markdown."""

# A private instance of the parser, since the limit on a cell's length would otherwise change for the whole process.
_SPEC: Any = find_spec("_csv")
_SPEC.loader.exec_module(_csv := module_from_spec(_SPEC))
_csv.field_size_limit(LONGEST_CELL)


class _Dialect(NamedTuple):
    name: str
    delimiter: str
    spaced: bool
    """Whether a space follows each delimiter."""
    header: list[str]


def tables(source: Source, wanted: Collection[str]) -> list[Table]:
    read_lines = lines(source, LONGEST_CELL)
    head = ""
    with closing(read_lines()) as first_lines:
        for line in islice(first_lines, 20 * HEADER_ROWS):
            head += line[:_HEAD]
            if len(head) > _HEAD:
                break
    if not head.strip():
        raise InputError(f"{source.name} is empty.")
    if tags := tagged.dialect_of(head):
        return [tagged.table(source, read_lines, tags)]
    _, delimiter, header, skipped = max((_try(head, d, wanted) for d in "\t,;|"), key=lambda trial: trial[0])
    spaced = len(header) > 1 and all(name.startswith(" ") for name in header[1:])
    dialect = _Dialect(source.name, delimiter, spaced, [name.strip() for name in header])
    title = "".join(islice(io.StringIO(head, newline=""), skipped - 1))

    def pieces() -> Iterator[Piece]:
        return _pieces(dialect, read_lines(), skipped, table.tell)

    table = Table(source.name, dialect.header, pieces, source.progress, title=title)
    return [table]


def _try(head: str, delimiter: str, wanted: Collection[str]) -> tuple[tuple[int, ...], str, list[str], int]:
    """How well a delimiter reads the first lines, and the header and its last line that it gives."""
    reader = _csv.reader(io.StringIO(head, newline=""), delimiter=delimiter)
    rows, ends = zip(*((row, reader.line_num) for row in islice(reader, HEADER_ROWS)), strict=True)
    position, named = find_header(rows, wanted)
    width = len(rows[position])
    even = sum(len(row) == width for row in rows[position:])
    return (named, width > 1, even, width), delimiter, rows[position], ends[position]


def _pieces(dialect: _Dialect, source: Iterator[str], done: int, tell: Callable[[str], object]) -> Iterator[Piece]:
    """Cuts between rows, without parsing them. An unclosed quote is left for `_rows` to report."""
    source = islice(source, done, None)
    for some in portions(source, len):
        quoted, added = _ends_in_quotes("".join(some), dialect), 0
        while quoted and added < LONGEST_CELL and (line := next(source, "")):
            some.append(line)
            quoted, added = _ends_in_quotes('"' + line, dialect), added + len(line)
        _free_swallowed_rows(dialect, some, done, tell)
        yield partial(_rows, dialect, some, done)
        done += len(some)


def _free_swallowed_rows(dialect: _Dialect, some: list[str], done: int, tell: Callable[[str], object]) -> None:
    opens = partial(_ends_in_quotes, dialect=dialect)
    found = list(quotes.swallowed(some, dialect.delimiter, len(dialect.header), opens))
    for number in (number for span, sure in found if sure for number in span):
        some[number] = quotes.quoted(some[number], dialect.delimiter)
    for sure, span in {sure: span for span, sure in reversed(found)}.items():
        place = f"{dialect.name}, lines {done + span.start + 1} to {done + span.stop}"
        if sure:
            tell(f"{place}: stray quotes would make these one row. They were read as a row each.")
        else:
            tell(f"{place}: stray quotes seem to have made one row of several. If so, delete the first quote.")


def _ends_in_quotes(text: str, dialect: _Dialect) -> bool:
    """A quote opens only at the start of a cell. Elsewhere, as in 5" pipe, it is a character like any other."""
    if '"' not in text:
        return False
    inside = rf"[^{dialect.delimiter}\r\n]"
    if dialect.spaced:
        text = re.sub(rf"(?<!{inside}) +", "", text)
    return re.fullmatch(rf'[^"]*+(?:(?:(?<={inside})"|"[^"]*+(?:""[^"]*+)*+")[^"]*+)*+', text) is None


def _rows(dialect: _Dialect, some: list[str], done: int) -> list[Row]:
    name, delimiter, spaced, header = dialect
    reader = _csv.reader(some, delimiter=delimiter, skipinitialspace=spaced, strict=True)
    rows: list[Row] = []
    width = len(header)
    while (start := reader.line_num) < len(some):
        try:
            row = next(reader)
        except _csv.Error:
            # A file that quotes nothing may still begin a cell with a quotation: "Smart" pump.
            row = some[start].rstrip("\r\n").split(delimiter)
            if reader.line_num != start + 1 or len(row) != width or any(cell.count('"') % 2 for cell in row):
                raise DamagedFileError(
                    f"{name}, line {done + start + 1}: the file is cut off, or a quote in this row is never closed.",
                    'Export it again, or close the quote and write any quote inside a cell twice ("").',
                ) from None
        if not row or (not row[0].strip() and is_blank(row)) or row in (header, _FENCE):
            continue
        if len(row) != width:
            counts = f"{name}, line {done + start + 1}: this row has {len(row)} cells and the header {width}."
            if not is_blank(row[width:]):
                raise DamagedFileError(counts, f"Put quotes around any cell that holds {delimiter!r}.")
            if any(header[len(row) :]) and not some[reader.line_num - 1].endswith(("\n", "\r")):
                raise DamagedFileError(counts, "The file seems cut off: export it again, or end the line.")
            row = row[:width] + [""] * (width - len(row))
        rows.append(row)
    return rows

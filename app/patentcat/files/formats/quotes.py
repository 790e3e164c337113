"""Stray quotes in CSV. One that opens a cell, and another some rows on, make one valid row of them all."""

import csv
import io
import re
from collections.abc import Callable, Iterator

_NUMBERED = re.compile(r"[\w./ -]{0,20}\d[\w./()-]{0,20}(?: \(?[A-Z]\d?\)?)?")


def swallowed(
    lines: list[str], delimiter: str, width: int, opens: Callable[[str], bool]
) -> Iterator[tuple[range, bool]]:
    """Each span of lines that is quoted as one row but looks like several, and whether it surely is.

    `opens` tells whether a line ends within quotes.
    """
    odd = (number for number, line in enumerate(lines) if '"' in line and line.count('"') % 2)
    for first in odd:
        if not opens(lines[first]) or (last := next(odd, None)) is None:
            continue
        shape = _shape(lines[first], delimiter)
        inner = [line for line in lines[first + 1 : last + 1] if line.count(delimiter) >= width - 1]
        alike = [line for line in inner if shape and _shape(line, delimiter) == shape]
        if alike:
            span = range(first, last + 1)
            filled = [lines[number] for number in span if lines[number].strip()]
            even = all(line.count(delimiter) == width - 1 for line in filled)
            yield span, even and len(alike) == len(filled) - 1
        elif (
            width > 2 and len(inner) == last - first > 2 and all(_is_bare_row(line, delimiter, width) for line in inner)
        ):
            yield range(first, last + 1), False


def _shape(line: str, delimiter: str) -> str:
    """The pattern of a row's first cell, if that is a number or an id. In prose, a space follows the delimiter."""
    cell, _, rest = line[:80].partition(delimiter)
    if not _NUMBERED.fullmatch(cell) or not rest.strip() or rest[0] == " ":
        return ""
    return "9" if cell.isdigit() else "A9"


def _is_bare_row(line: str, delimiter: str, width: int) -> bool:
    return line.count(delimiter) - line.count(delimiter + " ") == width - 1


def quoted(line: str, delimiter: str) -> str:
    """The line as a row in which every quote is a character like any other."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerow(line.rstrip("\r\n").split(delimiter))
    return text.getvalue()

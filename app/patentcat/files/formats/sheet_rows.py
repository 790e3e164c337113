"""A sheet's rows as a person sees them: with merged cells filled down, links kept, and long cells whole again."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook

from patentcat.files.tables import cells
from patentcat.files.tables.table import CONTINUED, LONG_CELLS, Link, Row, is_blank

_Range = tuple[tuple[int, int], tuple[int, int]]
_CONTINUED = re.compile(re.escape(CONTINUED).replace(r"\#\{\}", r"(#\d+)") + r"\Z")
_FULL = 16_000
"""No cell that goes on elsewhere is shorter."""


def long_cells(book: CalamineWorkbook) -> dict[str, str]:
    """The rest of each long cell, by its number or by its address."""
    if LONG_CELLS not in book.sheet_names:
        return {}
    header, *rows = book.get_sheet_by_name(LONG_CELLS, load_merged_cells=False).to_python() or [[]]
    return {str(key): "".join(map(cells.shown, rest)) for key, *rest in rows if header[:2] == ["cell", "continued"]}


def sheet_rows(
    sheet: CalamineSheet, merged: Sequence[_Range], links: Sequence[Any], continued: Mapping[str, str]
) -> Iterator[Row]:
    """Those that are not blank."""
    left = sheet.start[1] if sheet.start else 0
    merges, targets = defaultdict(list), defaultdict(list)
    for (top, column), (bottom, _) in merged:
        merges[top].append((column - left, bottom))
    for link in links:
        if link.target and re.match(r"https?://|mailto:", link.target):
            (top, column), _ = link.range
            targets[top].append((column - left, link.target + (f"#{link.location}" if link.location else "")))
    above: dict[int, tuple[Any, int]] = {}
    row: list[Any]
    for number, row in enumerate(sheet.iter_rows()):
        for column, target in targets.get(number, ()):
            if 0 <= column < len(row) and row[column] != "":
                row[column] = Link(cells.shown(row[column]))
                row[column].target = target
        for column, cell in enumerate(row) if continued else ():
            if type(cell) is str and len(cell) > _FULL:
                row[column] = _whole(cell, number, column + left, continued)
        above |= {at: (row[at], bottom) for at, bottom in merges.get(number, ()) if 0 <= at < len(row)}
        if not is_blank(row):
            above = {column: merge for column, merge in above.items() if merge[1] >= number}
            for column, (value, _) in above.items():
                row[column] = value
            yield row


def _whole(cell: str, row: int, column: int, continued: Mapping[str, str]) -> str:
    from xlsxwriter.utility import xl_rowcol_to_cell

    if (end := _CONTINUED.search(cell[-60:])) and end[1] in continued:
        return cell.removesuffix(end[0]) + continued[end[1]]
    return cell + continued.get(xl_rowcol_to_cell(row, column), "")

"""A sheet's rows as XML, which any process can make, and several times as fast as XlsxWriter does."""

import datetime
import math
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from xlsxwriter.utility import xl_col_to_name

from patentcat.files.tables import cells
from patentcat.files.tables.table import CONTINUED, Link
from patentcat.files.writers import Block

LONGEST_CELL = 32_767
STYLES: dict[Any, dict[str, Any]] = {
    "header": {"bold": True},
    "wrapped": {"text_wrap": True, "valign": "top"},
    "probability": {"num_format": "0.000"},
    Link: {"hyperlink": True},
    datetime.date: {"num_format": "yyyy-mm-dd"},
    datetime.datetime: {"num_format": "yyyy-mm-dd hh:mm:ss"},
    datetime.time: {"num_format": "hh:mm:ss"},
}
"""Cells name a style by its place here, counted from 1."""
ROW_NUMBER, LONG_NUMBER = "\0", "\1"
"""These stand for numbers that only the whole sheet decides. No cell's text holds them unescaped."""
_STYLE = {None: ""} | {name: f' s="{number}"' for number, name in enumerate(STYLES, 1)}
_NOT_XML = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_EXACT = 10**15
"""Excel keeps 15 digits of a number."""
_DAY_ZERO = datetime.datetime(1899, 12, 30)


class SheetRows(NamedTuple):
    xml: list[str]
    links: list[tuple[int, int, str]]
    """Row, column and target."""
    long: list[tuple[int, int, list[str]]]
    """Row, column, and the pieces that did not fit in that cell."""


def sheet_rows(block: Block, styles: Sequence[str | None]) -> SheetRows:
    rows = SheetRows([], [], [])
    columns = [_cells(values, at, style, rows) for at, (values, style) in enumerate(zip(block, styles, strict=True))]
    rows.xml.extend(f'<row r="{ROW_NUMBER}">{"".join(row)}</row>' for row in zip(*columns, strict=True))
    return SheetRows(rows.xml, sorted(rows.links), sorted(rows.long))


def _cells(values: Sequence[Any], column: int, style: str | None, rows: SheetRows) -> list[str]:
    """One column's cells. Its links and the rest of its long cells are added to `rows`."""
    start, found = f'<c r="{xl_col_to_name(column)}{ROW_NUMBER}"', []
    usual = start + _STYLE[style]
    for row, value in enumerate(values):
        opening, kind, end = usual, type(value), ""
        if kind is not str:
            if isinstance(value, int | float) and abs(value) < _EXACT and math.isfinite(value):
                found.append(f'{usual} t="b"><v>{value:d}</v></c>' if kind is bool else f"{usual}><v>{value}</v></c>")
                continue
            if kind is Link:
                opening = start + _STYLE[Link]
                rows.links.append((row, column, value.target))
            elif kind in STYLES and _fits_excel(value):
                found.append(f"{start}{_STYLE[kind]}><v>{_days(value)}</v></c>")
                continue
            value = cells.shown(value)
        if len(value) > LONGEST_CELL // 2 and len(value.encode("utf-16-le", "replace")) > 2 * LONGEST_CELL:
            # Excel counts a rare character as two.
            size = (LONGEST_CELL if max(value) <= "\uffff" else LONGEST_CELL // 2) - 2 * len(CONTINUED)
            value, *rest = (value[at : at + size] for at in range(0, len(value), size))
            rows.long.append((row, column, rest))
            end = CONTINUED.format(LONG_NUMBER)
        found.append(
            value and f'{opening} t="inlineStr"><is><t xml:space="preserve">{_escaped(value)}{end}</t></is></c>'
        )
    return found


def _escaped(text: str) -> str:
    if "_x" in text or not text.isprintable():
        text = _NOT_XML.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _fits_excel(moment: Any) -> bool:
    """Excel has no time zones and no dates before 1900, which some patents have."""
    return getattr(moment, "tzinfo", None) is None and getattr(moment, "year", 1901) > 1900


def _days(moment: datetime.date | datetime.time) -> float:
    if isinstance(moment, datetime.time):
        moment = datetime.datetime.combine(_DAY_ZERO, moment)
    elif not isinstance(moment, datetime.datetime):
        moment = datetime.datetime.combine(moment, datetime.time())
    return (moment - _DAY_ZERO) / datetime.timedelta(days=1)
